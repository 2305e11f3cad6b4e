"""The faulty sentences (病句) that schools teach native pupils to mend."""
