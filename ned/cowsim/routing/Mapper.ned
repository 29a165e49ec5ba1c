package cowsim.routing;

import cowsim.contract.IMapper;

//
// The released name of ~RouteMapper.
//
simple Mapper extends RouteMapper like IMapper
{
}
