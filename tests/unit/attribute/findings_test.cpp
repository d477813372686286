#include "driver/attribute/findings.hpp"

#include <gmock/gmock.h>

#include <functional>

#include "driver/attribute/effects.hpp"
#include "driver/attribute/likely_experiments.hpp"
#include "driver/attribute/mechanisms/detector.hpp"
#include "driver/plan/plan.hpp"

namespace fpmatrix::attribute {
namespace {

const std::vector<toolchain::Compiler> toolchains = {{"gcc-12", "gcc", "12.2"},
                                                     {"clang-14", "clang", "14.0"}};

/// A model of what one configuration does to a kernel.
struct Behaviour {
  std::string result = "strict";
  bool fused = false;
  bool x87 = false;
  bool flushes = false;
};
using Model = std::function<Behaviour(const Configuration&)>;

bool has(const Configuration& configuration, const std::string& axis, const std::string& value) {
  return configuration.all_values().at(axis) == value;
}

/// As gcc: an FMA target, contraction and -O2 are needed together.
bool contracts(const Configuration& c) {
  return !has(c, "isa", "sse2") && has(c, "contract", "fast") && has(c, "fpmath", "sse") &&
         (has(c, "opt", "O2") || has(c, "opt", "O3"));
}

Observation seen_from(const Behaviour& behaviour) {
  auto made = std::make_shared<Code>();
  made->views[code::View::x86].push_back(
      {.mnemonic = "op",
       .operation = behaviour.fused ? code::Operation::fused : code::Operation::add,
       .x87 = behaviour.x87,
       .uses_unrounded = behaviour.x87});
  made->known_signature = 4 + (behaviour.fused ? 1 : 0) + (behaviour.x87 ? 2 : 0);
  return {behaviour.result, made, {behaviour.flushes ? 0x9fc0U : 0x1f80U}};
}

struct Modelled {
  Modelled(const Strings& ids, const Model& model)
      : subject{plan::parse_variant("gcc", toolchains, plan::catalog()), {}, 24} {
    variants.push_back(subject.baseline);
    for (const std::string& id : ids)
      variants.push_back(plan::parse_variant(id, toolchains, plan::catalog()));
    for (std::set<Configuration> wanted(variants.begin(), variants.end()); !wanted.empty();) {
      for (const Configuration& each : wanted) subject.seen.emplace(each, seen_from(model(each)));
      Attribution attribution = attribute_case(subject, variants);
      wanted = attribution.wanted;
      findings = attribution.findings;
    }
  }
  CaseObservations subject;
  std::vector<Configuration> variants;
  std::vector<Finding> findings;
};

Behaviour fusing(const Configuration& c) {
  return contracts(c) ? Behaviour{"fused", true} : Behaviour{};
}

TEST(Mechanisms, EachEntryHasADetector) {
  // These are shown by a replay, a sanitizer or a reversal, and not by instructions.
  const Strings without_code = {"reduced-precision-input",
                                "undefined-behaviour",
                                "evaluation-order",
                                "standard-library",
                                "rounding-mode",
                                "conditional-source",
                                "errno"};
  for (const auto& [id, entry] : plan::catalog().mechanisms)
    EXPECT_NE(has_detector(id), contains(without_code, id)) << id;
}

TEST(Findings, OfUnreadCodeAreOneOnlyIfTheSameExperimentsShowThem) {
  CaseObservations subject{.baseline = plan::parse_variant("gcc", toolchains, plan::catalog()),
                           .minimises_causes = false};
  std::vector<Configuration> variants;
  for (const char* id : {"gcc", "gcc,opt=O2", "gcc,ftz=on", "gcc,opt=O3"}) {
    variants.push_back(plan::parse_variant(id, toolchains, plan::catalog()));
    subject.seen[variants.back()].result = variants.size() == 1 ? "strict" : "moved";
  }
  const Attribution attribution = attribute_case(subject, variants);
  ASSERT_EQ(attribution.findings.size(), 2U);
  EXPECT_EQ(attribution.findings[0].variants, std::vector{variants[2]});
  EXPECT_EQ(attribution.findings[1].variants, (std::vector{variants[1], variants[3]}));
}

TEST(Findings, KeepOnlyTheChoicesThatAreNeededTogether) {
  const Modelled study({"clang,opt=O2,isa=avx2,contract=fast,ftz=on,finite-math=on"}, fusing);
  ASSERT_EQ(study.findings.size(), 1);
  const Finding& finding = study.findings[0];
  EXPECT_EQ(finding.causes[0].choices, (Strings{"opt=O2", "isa=avx2", "contract=fast"}));
  EXPECT_EQ(finding.undo_path.mechanisms(), Strings{"fma-contraction"});
  EXPECT_EQ(finding.undo_path.status(), ProofStatus::confirmed);
  EXPECT_EQ(finding.undo_path.reversal->id(), "gcc-12,opt=O2,isa=avx2");
}

TEST(Findings, EqualBitsAreNotAnEqualCause) {
  const Modelled study(
      {"gcc,opt=O2,isa=avx2,contract=fast", "gcc,opt=O2,isa=avx2,contract=fast,fpmath=x87"},
      [](const Configuration& c) {
        return has(c, "fpmath", "x87") ? Behaviour{"fused", false, true} : fusing(c);
      });
  ASSERT_EQ(study.findings.size(), 2);
  EXPECT_EQ(study.findings[0].undo_path.mechanisms(), Strings{"excess-precision"});
  EXPECT_EQ(study.findings[0].causes[0].choices, Strings{"fpmath=x87"});
  EXPECT_EQ(study.findings[1].undo_path.mechanisms(), Strings{"fma-contraction"});
}

TEST(Findings, AnUmbrellaIsOpenedToTwoMechanismsAtOnce) {
  const Modelled study({"gcc,opt=O3,isa=avx2,fast-math=on"}, [](const Configuration& c) {
    Behaviour behaviour = fusing(c);
    behaviour.flushes = has(c, "ftz", "on");
    if (behaviour.flushes) behaviour.result += " and flushed";
    return behaviour;
  });
  ASSERT_EQ(study.findings.size(), 1);
  EXPECT_EQ(study.findings[0].undo_path.mechanisms(),
            (Strings{"flush-to-zero", "fma-contraction"}));
  EXPECT_EQ(study.findings[0].causes[0].choices,
            (Strings{"opt=O3", "isa=avx2", "contract=fast", "ftz=on"}));
}

TEST(Findings, AFlagWithNoEvidenceInTheCodeExplainsNothing) {
  const Modelled study({"gcc,contract=fast"}, [](const Configuration& c) {
    return Behaviour{has(c, "contract", "fast") ? "other" : "strict"};
  });
  ASSERT_EQ(study.findings.size(), 1);
  EXPECT_EQ(study.findings[0].undo_path.status(), ProofStatus::unexplained);
  EXPECT_EQ(study.findings[0].undo_path.mechanisms(), Strings{});
}

TEST(Findings, WithoutAReversalAMechanismIsOnlySuspected) {
  // Undoing the last choice is a build that does not run.
  const Modelled study({"clang,bits=32,ftz=on"}, [](const Configuration& c) {
    if (c.compiler().family == "gcc") return Behaviour{};
    if (has(c, "bits", "64")) return Behaviour{""};
    return has(c, "ftz", "on") ? Behaviour{"flushed", false, false, true} : Behaviour{"other"};
  });
  ASSERT_EQ(study.findings.size(), 1);
  EXPECT_EQ(study.findings[0].undo_path.status(), ProofStatus::suspected);
  EXPECT_FALSE(study.findings[0].undo_path.reversal);
}

/// Of one variant, with just the builds that were foreseen; or with none, if `most_choices` < 0.
Finding finding_without_compilers(const std::string& id, int most_choices) {
  const Modelled full({id}, fusing);
  CaseObservations subject{full.subject.baseline, {}, 24};
  for (std::set<Configuration> ahead(full.variants.begin(), full.variants.end()); !ahead.empty();) {
    for (const Configuration& each : ahead) subject.seen.emplace(each, seen_from(fusing(each)));
    if (most_choices < 0) break;
    ahead = likely_experiments(subject, full.variants, most_choices);
  }
  for (;;) {
    Attribution attribution = attribute_case(subject, full.variants);
    if (attribution.wanted.empty()) return attribution.findings.at(0);
    subject.out_of_reach.merge(attribution.wanted);
  }
}

TEST(Findings, ClaimNoMoreThanTheBuildsAtHandShow) {
  const std::string id = "gcc,opt=O2,isa=avx2,ftz=on,contract=fast";
  const Finding bare = finding_without_compilers(id, -1);
  EXPECT_TRUE(bare.pending);
  EXPECT_EQ(bare.undo_path.status(), ProofStatus::unexplained);

  const Finding with_way_back = finding_without_compilers(id, 0);
  EXPECT_TRUE(with_way_back.pending);
  EXPECT_EQ(with_way_back.undo_path.status(), ProofStatus::confirmed);
  EXPECT_EQ(with_way_back.causes[0].choices.size(), 4);

  const Finding with_parts = finding_without_compilers(id, 4);
  EXPECT_FALSE(with_parts.pending);
  EXPECT_EQ(with_parts.causes[0].choices, (Strings{"opt=O2", "isa=avx2", "contract=fast"}));
}

TEST(Effects, AChoiceThatDidNotRunHasNoPair) {
  const Modelled study({"gcc,ftz=on", "gcc,isa=avx512"}, [](const Configuration& c) {
    return Behaviour{has(c, "isa", "avx512") ? "" : "strict"};
  });
  EXPECT_TRUE(study.findings.empty());
  const std::vector<Effect> effects = measure_effects(study.subject, study.variants);
  ASSERT_EQ(effects.size(), 2);
  EXPECT_EQ(std::tie(effects[0].choice, effects[0].pairs, effects[0].bits_changed),
            std::tuple("ftz=on", 1, 0));
  EXPECT_EQ(std::tie(effects[1].choice, effects[1].pairs), std::tuple("isa=avx512", 0));
}

}  // namespace
}  // namespace fpmatrix::attribute
