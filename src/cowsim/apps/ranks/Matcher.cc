#include "cowsim/apps/ranks/Matcher.h"

namespace cowsim::ranks {
namespace {

constexpr int longSearch = 64;

/// GOAL lets a send have any tag, too; only a receive for any tag takes it.
bool accepts(const Address& receive, const Address& message)
{
    return receive.context == message.context &&
           (receive.peer == message.peer || receive.peer == anySource) &&
           (receive.tag == message.tag || receive.tag == anyTag);
}

} // namespace

std::optional<Handle> Matcher::takeOrWait(Queue& searched, Queue& joined, const Waiting& newcomer,
                                          bool isReceive)
{
    const Handle place = search(searched, newcomer.address, isReceive);
    if (place == noHandle) {
        append(joined, newcomer);
        return std::nullopt;
    }
    const Handle match = entries[place].waiting.handle;
    remove(searched, place);
    return match;
}

Handle Matcher::search(Queue& queue, const Address& address, bool isReceive)
{
    const bool indexHelps = !isReceive || (address.peer != anySource && address.tag != anyTag);
    int steps = 0;
    for (Handle place = queue.first; place != noHandle; place = entries[place].next) {
        const Address& other = entries[place].waiting.address;
        if (isReceive ? accepts(address, other) : accepts(other, address))
            return place;
        if (indexHelps && (queue.index || ++steps == longSearch)) {
            if (!queue.index) {
                queue.index = std::make_unique<Index>();
                for (Handle each = queue.first; each != noHandle; each = entries[each].next)
                    queue.index->emplace(keyOf(each), each);
            }
            return searchIndex(*queue.index, address, isReceive);
        }
    }
    return noHandle;
}

Handle Matcher::searchIndex(const Index& index, const Address& address, bool isReceive) const
{
    Handle oldest = noHandle;
    const auto consider = [&](int source, int tag) {
        const auto found = index.lower_bound({address.context, source, tag, 0});
        if (found == index.end())
            return;
        const Entry& entry = entries[found->second];
        if (found->first == Index::key_type{address.context, source, tag, entry.age} &&
            (oldest == noHandle || entry.age < entries[oldest].age))
            oldest = found->second;
    };
    consider(address.peer, address.tag);
    if (!isReceive) {
        consider(anySource, address.tag);
        consider(address.peer, anyTag);
        consider(anySource, anyTag);
    }
    return oldest;
}

Matcher::Index::key_type Matcher::keyOf(Handle place) const
{
    const Entry& entry = entries[place];
    const Address& address = entry.waiting.address;
    return {address.context, address.peer, address.tag, entry.age};
}

void Matcher::append(Queue& queue, const Waiting& waiting)
{
    const Handle place = entries.add({waiting, queue.last, noHandle, nextAge++});
    (queue.last == noHandle ? queue.first : entries[queue.last].next) = place;
    queue.last = place;
    if (queue.index)
        queue.index->emplace(keyOf(place), place);
}

void Matcher::remove(Queue& queue, Handle place)
{
    const Entry& entry = entries[place];
    (entry.previous == noHandle ? queue.first : entries[entry.previous].next) = entry.next;
    (entry.next == noHandle ? queue.last : entries[entry.next].previous) = entry.previous;
    if (queue.first == noHandle)
        queue.index.reset();
    else if (queue.index)
        queue.index->erase(keyOf(place));
    entries.remove(place);
}

std::vector<Matcher::Waiting> Matcher::contents(const Queue& queue) const
{
    std::vector<Waiting> all;
    for (Handle place = queue.first; place != noHandle; place = entries[place].next)
        all.push_back(entries[place].waiting);
    return all;
}

} // namespace cowsim::ranks
