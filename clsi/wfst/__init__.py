"""The language model as a transducer, and the beam search that walks it."""
