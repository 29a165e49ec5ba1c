#include "cowsim/hosts/ethernet/SlidingWindow.h"

#include <algorithm>

namespace cowsim {

Sequence SendWindow::add(const Fragment& fragment)
{
    frames.push_back({fragment});
    return first + static_cast<Sequence>(frames.size()) - 1;
}

const Fragment* SendWindow::transmit(Sequence sequence, std::size_t link)
{
    if (sequence < first || frames[sequence - first].arrived)
        return nullptr;
    Entry& entry = frames[sequence - first];
    entry.link = link;
    entry.order = ++transmitted;
    ++entry.transmissions;
    lastArrivedOn.resize(std::max(lastArrivedOn.size(), link + 1));
    return &entry.fragment;
}

std::vector<Sequence> SendWindow::acknowledge(const Acknowledgement& acknowledgement)
{
    for (; first < acknowledgement.next; ++first) {
        markArrived(frames.front());
        frames.pop_front();
    }
    if (acknowledgement.held.empty())
        return {};
    for (const Sequence sequence : acknowledgement.held)
        if (sequence >= first)
            markArrived(frames[sequence - first]);
    return giveUp(false);
}

std::vector<Sequence> SendWindow::expire()
{
    return giveUp(true);
}

void SendWindow::markArrived(Entry& entry)
{
    entry.arrived = true;
    // Of a frame sent twice, nobody knows which copy came through.
    if (entry.transmissions == 1)
        lastArrivedOn[entry.link] = std::max(lastArrivedOn[entry.link], entry.order);
}

std::vector<Sequence> SendWindow::giveUp(bool all)
{
    std::vector<Sequence> lost;
    Sequence sequence = first;
    for (Entry& entry : frames) {
        if (!entry.arrived && entry.order > 0 && (all || entry.order < lastArrivedOn[entry.link])) {
            entry.order = 0;
            lost.push_back(sequence);
        }
        ++sequence;
    }
    return lost;
}

bool ReceiveWindow::accept(Sequence sequence, const Fragment& fragment)
{
    return sequence >= next && held.emplace(sequence, fragment).second;
}

bool ReceiveWindow::pop(Fragment& fragment)
{
    if (held.empty() || held.begin()->first != next)
        return false;
    fragment = held.begin()->second;
    held.erase(held.begin());
    ++next;
    return true;
}

void ReceiveWindow::describe(Acknowledgement& acknowledgement) const
{
    acknowledgement.next = next;
    acknowledgement.held.clear();
    for (const auto& [sequence, fragment] : held)
        acknowledgement.held.push_back(sequence);
}

} // namespace cowsim
