"""Wrong characters: one that stands in place of another that sounds or looks like it.

1. `alike` lists the like characters, each pair with a cost, which is learned from the SIGHAN training
   sentences.
2. At each character, the `candidates` that the language model likes best are kept, and jieba's
   dictionary adds those that would complete an idiom (`set_words`).
3. Boosted trees weigh the `evidence` on each, and give its `confidence`. A long text with few slips has
   its odds lowered. For native pupils, `feedback.slips` adds candidates and a judge of its own.
4. The `taught` words and three `frames` for 的, 地 and 得 overrule the trees.
5. With the encoder, a linear probe marks suspects and the masked-LM head proposes for them (`reading`).

The `guards` leave alone Latin text, numbers, titles, names and traditional usage. 他 and 她 change places
only where the people just mentioned are all of the other sex.
"""
