package cowsim_inet;

@namespace(cowsim::inet_ext);
@license(MIT);
