from explain.answers import blame, needs_fma
from project_generator import A, B, generate


@needs_fma
def test_two_causes_in_a_generated_project(explain, tmp_path):
    planted = generate(tmp_path, seed=1, files=20)
    answer = explain(".", a=A, b=B)
    assert blame(answer) == {mechanism: [line] for mechanism, line in planted.lines.items()}
    assert answer["builds"] <= 60
    assert len(answer["narrowed_to"]) <= 4
    assert answer["compilations"] < answer["builds"] * planted.files / 4
