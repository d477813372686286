#pragma once

#include "driver/study/setup.hpp"
#include "driver/study/study_subject.hpp"
#include "driver/study/workspace.hpp"
#include "driver/subject/backend/flag_prober.hpp"

namespace fpmatrix::study {

/// What a study and its subject share. Making one claims the output folder.
struct StudyContext {
  StudyContext(const StudyRequest& request, const StudySetup& setup);

  const StudyRequest& request;
  const StudySetup& setup;
  StudyWorkspace workspace;
  build::Builder builder;
  backend::FlagProber prober;
};

/// Runs the plan over the subject, attributes each result, and saves the results in the output
/// folder. With Stage::build_only there are none, and it returns null.
Json run_study(StudyContext& context, StudySubject& subject);

}  // namespace fpmatrix::study
