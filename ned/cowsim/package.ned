package cowsim;

@license(MIT);
