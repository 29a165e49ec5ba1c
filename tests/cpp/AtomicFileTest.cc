#include "cowsim/io/TextFile.h"

#include <array>
#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

namespace cowsim {
namespace {

namespace fs = std::filesystem;

class AtomicFileTest : public testing::Test {
protected:
    void SetUp() override { fs::create_directories(folder); }
    void TearDown() override { fs::remove_all(folder); }

    static void save(const fs::path& file, const char* text)
    {
        AtomicFile output(file);
        output.out() << text;
        output.commit();
    }

    static std::string firstLine(const fs::path& file)
    {
        std::string line;
        LineReader(file, "test").next(line);
        return line;
    }

    const fs::path folder = fs::temp_directory_path() / ("cowsim-test-" + std::to_string(getpid()));
};

TEST_F(AtomicFileTest, KeepsTheEarlierFileUntilCommitted)
{
    save(folder / "result", "earlier");
    AtomicFile(folder / "result").out() << "half";
    EXPECT_EQ(firstLine(folder / "result"), "earlier");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), fs::directory_iterator()), 1);
}

TEST_F(AtomicFileTest, ReplacesTheFileBehindALink)
{
    save(folder / "result", "earlier");
    fs::create_symlink("result", folder / "link");
    save(folder / "link", "later");
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(firstLine(folder / "result"), "later");
}

TEST_F(AtomicFileTest, WritesIntoAPipe)
{
    const fs::path pipe = folder / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), S_IRUSR | S_IWUSR), 0);
    const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
    save(pipe, "text");
    std::array<char, 8> received{};
    EXPECT_EQ(read(reader, received.data(), received.size()), 4);
    close(reader);
    EXPECT_STREQ(received.data(), "text");
    EXPECT_TRUE(fs::is_fifo(pipe));
}

} // namespace
} // namespace cowsim
