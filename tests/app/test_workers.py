"""Time limits, and the library's confinement to a folder."""

from pathlib import Path

import pytest
from support import EXAMPLES, TENIS_CSV

import nbexplain
from nbexplain.app.project import Project, write_file
from nbexplain.app.tasks import exam_papers, live_solution
from nbexplain.app.worker import TaskCall
from nbexplain.app.worker_pool import TaskMonitor, WorkerPool
from nbexplain.base import files


@pytest.mark.slow
def test_a_job_past_its_time_is_stopped_and_the_next_one_runs(tmp_path):
    project = Project(tmp_path)
    write_file(project.problem, EXAMPLES["parts"].read_bytes())
    workers = WorkerPool()
    try:
        with pytest.raises(nbexplain.InputError, match=r"more than 0\.1 seconds"):
            workers.run(
                TaskCall(tmp_path, "en", exam_papers.make, (exam_papers.ExamRequest(variants=5000),)),
                0.1,
                TaskMonitor(),
            )
        workers.run(TaskCall(tmp_path, "en", live_solution.solve, ()), 600, TaskMonitor())
    finally:
        workers.stop()
    assert project.load(live_solution.SolutionPreview).page_digest and not project.variants


@pytest.mark.parametrize("name", ["../outside.csv", "link.csv", "-", "a\0b"])
def test_confinement_follows_links_and_ends_with_its_block(tmp_path, monkeypatch, name):
    (tmp_path / "outside.csv").write_text(TENIS_CSV, encoding="utf-8")
    (inside := tmp_path / "inside").mkdir()
    (inside / "link.csv").symlink_to(tmp_path / "outside.csv")
    monkeypatch.chdir(inside)
    with files.confined_to(Path()), pytest.raises(nbexplain.InputError) as refused:
        nbexplain.solve({"data": name, "target": "Jugar"})
    assert refused.value.key == "outside_folder"
    assert nbexplain.solve({"data": "link.csv", "target": "Jugar"}).prediction == ["Sí"]
