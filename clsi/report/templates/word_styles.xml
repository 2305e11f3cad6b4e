{# Sizes are in half points, and lengths in twentieths of a point. Within pPr and rPr, the order is the schema's. #}
{% set red = "B92F21" %}
{% set soft = "5B6470" %}
{% macro font(name) %}<w:rFonts w:hint="eastAsia" w:eastAsia="{{ name }}"/>{% endmacro %}
{% macro style(id, name, base) %}
<w:style w:type="paragraph" w:customStyle="1" w:styleId="{{ id }}">
  <w:name w:val="{{ name }}"/><w:basedOn w:val="{{ base }}"/><w:qFormat/>{{ caller() }}
</w:style>
{% endmacro %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults>
  <w:rPrDefault><w:rPr>
    <w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:eastAsia="SimSun" w:cs="Times New Roman"/>
    <w:sz w:val="24"/><w:lang w:val="en-US" w:eastAsia="zh-CN"/>
  </w:rPr></w:rPrDefault>
</w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
<w:style w:type="character" w:default="1" w:styleId="DefaultParagraphFont"><w:name w:val="Default Paragraph Font"/></w:style>
<w:style w:type="character" w:styleId="CommentReference"><w:name w:val="annotation reference"/></w:style>
<w:style w:type="paragraph" w:styleId="CommentText">
  <w:name w:val="annotation text"/><w:basedOn w:val="Normal"/><w:rPr><w:rFonts w:hint="eastAsia"/><w:sz w:val="20"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:styleId="Header">
  <w:name w:val="header"/><w:basedOn w:val="Normal"/>
  <w:pPr><w:jc w:val="right"/></w:pPr><w:rPr><w:color w:val="{{ soft }}"/><w:sz w:val="18"/></w:rPr>
</w:style>

{% for script, song, hei, kai in [("CN", "SimSun", "SimHei", "KaiTi"), ("TW", "PMingLiU", "Microsoft JhengHei", "DFKai-SB")] %}
{% set flush = "flush" + script %}
{% set added = "note" + script %}
{% call style(flush, "Essay " + script, "Normal") %}
  <w:pPr><w:spacing w:line="420" w:lineRule="atLeast"/><w:jc w:val="both"/></w:pPr>
  <w:rPr>{{ font(song) }}<w:lang w:eastAsia="zh-{{ script }}"/></w:rPr>
{% endcall %}
{% call style("body" + script, "Essay paragraph " + script, flush) %}
  <w:pPr><w:ind w:firstLineChars="200" w:firstLine="480"/></w:pPr>
{% endcall %}
{% call style("blank" + script, "Essay blank line " + script, flush) %}
  <w:pPr><w:spacing w:line="80" w:lineRule="exact"/></w:pPr>
{% endcall %}
{% call style("title" + script, "Essay title " + script, flush) %}
  <w:pPr><w:keepNext/><w:spacing w:before="60" w:after="120"/><w:jc w:val="center"/></w:pPr>
  <w:rPr>{{ font(hei) }}<w:sz w:val="32"/></w:rPr>
{% endcall %}
{% call style("byline" + script, "Essay byline " + script, flush) %}
  <w:pPr><w:jc w:val="center"/></w:pPr><w:rPr>{{ font(kai) }}</w:rPr>
{% endcall %}

{% call style(added, note + " note " + script, "Normal") %}
  <w:pPr><w:spacing w:before="60" w:line="300" w:lineRule="atLeast"/></w:pPr>
  <w:rPr>{{ font(song) }}<w:sz w:val="21"/><w:lang w:eastAsia="zh-{{ script }}"/></w:rPr>
{% endcall %}
{% call style("name" + script, note + " name " + script, added) %}
  <w:pPr>
    <w:keepNext/><w:pBdr><w:bottom w:val="single" w:sz="8" w:space="4" w:color="{{ red }}"/></w:pBdr>
    <w:tabs><w:tab w:val="right" w:pos="9070"/></w:tabs><w:spacing w:before="0" w:after="240"/><w:outlineLvl w:val="0"/>
  </w:pPr>
  <w:rPr>{{ font(hei) }}<w:sz w:val="28"/></w:rPr>
{% endcall %}
{% call style("given" + script, note + " title " + script, "title" + script) %}{% endcall %}
{% call style("heading" + script, note + " heading " + script, added) %}
  <w:pPr><w:keepNext/><w:spacing w:before="280" w:after="40"/></w:pPr>
  <w:rPr>{{ font(hei) }}<w:b/><w:sz w:val="22"/></w:rPr>
{% endcall %}
{% call style("comment" + script, note + " comment " + script, added) %}
  <w:pPr>
    <w:keepLines/><w:spacing w:line="380" w:lineRule="atLeast"/><w:ind w:firstLineChars="200" w:firstLine="480"/>
  </w:pPr>
  <w:rPr>{{ font(kai) }}<w:color w:val="{{ red }}"/><w:sz w:val="24"/></w:rPr>
{% endcall %}
{% call style("item" + script, note + " item " + script, added) %}
  <w:pPr><w:keepLines/><w:tabs><w:tab w:val="left" w:pos="420"/></w:tabs><w:ind w:left="420" w:hanging="420"/></w:pPr>
{% endcall %}
{% call style("legend" + script, note + " legend " + script, added) %}
  <w:pPr><w:spacing w:before="160"/></w:pPr><w:rPr><w:color w:val="{{ soft }}"/><w:sz w:val="18"/></w:rPr>
{% endcall %}
{% endfor %}
</w:styles>
