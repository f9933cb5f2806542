/** Text in pure Java: a WordPiece tokenizer, sentence embeddings and cross-encoder scores. */
package dev.octet.text;
