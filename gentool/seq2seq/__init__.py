"""Encoder-decoder models: one network, whose sources, decoders and ways of copying combine."""
