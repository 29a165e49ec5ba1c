#pragma once

namespace cowsim {

/// A component that may act at set times of the run, whatever the traffic does.
class Timetabled {
public:
    virtual ~Timetabled() = default;

    virtual bool hasTimedEvents() const = 0;
};

} // namespace cowsim
