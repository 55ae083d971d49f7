"""What a document says about its mentions: their species, their neighbours, and the words around them."""
