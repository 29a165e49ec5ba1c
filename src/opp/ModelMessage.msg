cplusplus {{
#include "cowsim/kernel/Message.h"
}}

namespace cowsim::opp;

//
// What travels over a link (a pause, a resumption, STOP, GO or a frame), or from
// a model to itself as a timer. The message kind is the model's.
//
message ModelMessage
{
    int port; // on which it arrives; -1 for a timer
    int value; // for a head, the packet's length on this cable in flits
    string contents; // the packet or frame as it was when sent; left empty where nobody looks
}

//
// The head of a Myrinet packet. Its other flits follow, one in each cycle in
// which the link is not paused. Under Cmdenv's express mode, a plain
// ~ModelMessage stands in for it.
//
message WormHead extends ModelMessage
{
    int64_t packetId; // given by the traffic source
    int source; // host
    int destination; // host
    int payloadBytes; // without header and trailer
    string route; // the output port at each switch, with I after one that leads to an in-transit host
    int itbsUsed; // so far
    int64_t createdCycle; // when the message joined its source's queue
    int64_t injectedCycle; // when its head left the source
}

cplusplus(ModelMessage) {{
    /// The model owns it. Copies of the message go without.
    ::cowsim::Payload* payload = nullptr;

    std::string str() const override { return contents.c_str(); }
    const char* getDisplayString() const override;
}}
