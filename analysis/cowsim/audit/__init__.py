"""`cowsim audit`: what is wrong with a fabric, and what it can carry."""
