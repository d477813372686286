#pragma once

#include "driver/study/setup.hpp"
#include "driver/study/study_subject.hpp"
#include "driver/study/workspace.hpp"
#include "driver/subject/backend/flag_prober.hpp"

namespace fpmatrix::study {

/// The state that a study and its subject share. Constructing it locks the output folder.
struct StudyContext {
  StudyContext(const StudyRequest& request, const StudySetup& setup);

  const StudyRequest& request;
  const StudySetup& setup;
  StudyWorkspace workspace;
  build::Builder builder;
  backend::FlagProber prober;
};

/// Runs the plan over the subject, attributes each result, saves the results in the output folder,
/// and returns them. Returns null with Stage::build_only, which has no results.
Json run_study(StudyContext& context, StudySubject& subject);

}  // namespace fpmatrix::study
