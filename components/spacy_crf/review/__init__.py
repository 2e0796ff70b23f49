"""`audit` and `select`: what a person should look at next."""
