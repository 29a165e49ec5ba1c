#pragma once

#include <memory>
#include <vector>

namespace cowsim {

/// Owns and recycles objects. A recycled object keeps its old contents, and its buffers with them.
template <class T> class Pool {
public:
    T* acquire()
    {
        if (spare.empty())
            return owned.emplace_back(std::make_unique<T>()).get();
        T* object = spare.back();
        spare.pop_back();
        return object;
    }

    void release(T* object) { spare.push_back(object); }

private:
    std::vector<T*> spare;
    std::vector<std::unique_ptr<T>> owned;
};

} // namespace cowsim
