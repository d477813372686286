#include "support/process.hpp"

#include <gmock/gmock.h>

#include <csignal>

#include "support/error.hpp"
#include "support/parallel.hpp"

namespace fpmatrix {
namespace {

Command shell(const std::string& script) {
  return {.words = {"sh", "-c", script}};
}

/// Waits for a killed process to go; one that nobody has reaped yet counts as gone.
bool has_ended(std::string_view pid) {
  return run_process(shell(fmt::format("for i in $(seq 100); do grep -qs '^State:.[^Z]' "
                                       "/proc/{}/status || exit 0; sleep 0.05; done; exit 1",
                                       trim(pid))))
      .ok();
}

TEST(Process, GivesOutputStatusInputAndEnvironment) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "in", "text ");
  Command command = shell("cat; echo $NAME; ls >&2; exit 3");
  command.input = scratch.path() / "in";
  command.folder = scratch.path();
  command.environment["NAME"] = "value";
  const Finished finished = run_process(command);
  EXPECT_EQ(finished.out, "text value\n");
  EXPECT_EQ(finished.err, "in\n");
  EXPECT_EQ(finished.describe(), "exit status 3");
}

TEST(Process, NamesTheSignal) {
  const Finished finished = run_process(shell("kill -SEGV $$"));
  EXPECT_EQ(finished.ending, Ending::signalled);
  EXPECT_EQ(finished.code, SIGSEGV);
}

TEST(Process, ATimeoutEndsGrandchildrenToo) {
  Command command = shell("sleep 100 & echo $!; wait");
  command.timeout_seconds = 0.5;
  const Finished finished = run_process(command);
  EXPECT_EQ(finished.ending, Ending::timed_out);
  EXPECT_TRUE(has_ended(finished.out));
}

TEST(Process, AForgottenGrandchildIsEndedWithItsParent) {
  const Finished finished = run_process(shell("sleep 100 & echo $!"));
  EXPECT_TRUE(finished.ok());
  EXPECT_TRUE(has_ended(finished.out));
}

TEST(Process, EndlessOutputMeetsTheLimit) {
  EXPECT_EQ(run_process({.words = {"yes"}, .output_limit = 1000}).ending, Ending::too_much_output);
}

TEST(Process, AMissingProgramIsAnError) {
  EXPECT_THROW(run_process({.words = {"no-such-program"}}), Error);
}

TEST(Files, ASecondLockOnAFolderIsRefused) {
  const ScratchFolder scratch;
  {
    const FolderLock first(scratch.path());
    EXPECT_THROW(FolderLock{scratch.path()}, Error);
  }
  EXPECT_NO_THROW(FolderLock{scratch.path()});
}

TEST(Parallel, DoesEachIndexOnceAndRethrows) {
  std::vector<int> visits(100);
  parallel_for(visits.size(), 4, [&](std::size_t k) { ++visits[k]; });
  EXPECT_THAT(visits, testing::Each(1));
  EXPECT_THROW(parallel_for(9, 4, [](std::size_t k) { throw Error("{}", k); }), Error);
}

}  // namespace
}  // namespace fpmatrix
