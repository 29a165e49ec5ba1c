#include <inet/transportlayer/tcp/flavours/TcpReno.h>

namespace cowsim::inet_ext {

/// INET takes any one-byte segment for a window probe and acknowledges it at once. That extra packet would
/// make NetPIPE's one-byte latency longer than its two-byte latency.
class PingPongReno : public inet::tcp::TcpReno {
public:
    void receiveSeqChanged() override
    {
        const bool oneByteOfData = state->rcv_nxt - state->last_ack_sent == 1 && !state->fin_rcvd;
        if (oneByteOfData && state->rcv_wnd > 0 && !state->snd_sack)
            state->ack_now = false;
        TcpReno::receiveSeqChanged();
    }
};

Register_Class(PingPongReno);

} // namespace cowsim::inet_ext
