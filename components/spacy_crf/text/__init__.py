"""How text is read: tokens, clean forms, sentences and windows."""
