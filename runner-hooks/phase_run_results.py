"""A pytest plugin that only listens. It is copied into the folder of one check's reports."""

import json
import os
import time

import pytest

FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
DID_NOT_LOAD = "(did not load)"


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    manager = early_config.pluginmanager
    # Keeps this plugin out of the "plugins:" line.
    listed = getattr(manager, "_plugin_distinfo", [])
    listed[:] = [pair for pair in listed if getattr(pair[0], "__name__", "") != __name__]
    # A run that a test started does not count, in this process or another.
    if os.environ.get("CARGO_MANIFEST_DIR") or os.path.join(FOLDER, "python") not in os.environ.get("PYTHONPATH", ""):
        return
    try:
        remove_hooks()
        manager.register(Report(early_config))
    except OSError:
        pass  # With no report, the exit code decides.


def remove_hooks():
    with open(os.path.join(FOLDER, "added.json"), encoding="utf-8") as file:
        for name, added in json.load(file).items():
            rest = os.environ.pop(name, "").replace(added, "").replace(added.strip(" :"), "")
            if rest:
                os.environ[name] = rest


class Report:
    def __init__(self, config):
        self.config = config
        self.path = os.path.join(FOLDER, "%d-%d.report" % (time.time() * 1000, os.getpid()))
        self.cwd = os.getcwd()
        self.tests = {}
        self.interrupted = False
        self.save("pytest did not finish")

    def pytest_collectreport(self, report):
        if report.failed:
            self.note(report, DID_NOT_LOAD, "failed")

    def pytest_runtest_logreport(self, report):
        if report.outcome in ("failed", "skipped") or (report.passed and report.when == "call"):
            path, bracket, parameters = report.nodeid.partition("::")[2].partition("[")
            self.note(report, path.replace("::", " > ") + bracket + parameters, report.outcome)

    def note(self, report, name, status):
        if self.tests.get(report.nodeid, {}).get("status") == "failed":
            return
        file = os.path.join(str(self.config.rootdir), report.nodeid.partition("::")[0])
        test = {"file": file, "name": name, "status": status}
        if status == "failed":
            test["message"] = report.longreprtext
        self.tests[report.nodeid] = test

    def pytest_keyboard_interrupt(self):
        # Also called for pytest.exit(), which may give any exit status.
        self.interrupted = True

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session, exitstatus):
        option = vars(self.config.option)
        coverage = getattr(self.config.pluginmanager.get_plugin("_cov"), "options", None)
        incomplete = None
        if session.shouldfail or session.shouldstop:
            incomplete = "pytest stopped early"
        elif self.interrupted or exitstatus not in (0, 1):
            incomplete = "pytest was interrupted"
        elif getattr(coverage, "cov_fail_under", None):
            incomplete = "pytest also has a coverage threshold"
        self.save(incomplete, any(option.get(name) for name in ("lf", "stepwise", "testmon", "picked")))

    def save(self, incomplete, selective=False):
        cached = "TURBO_HASH" in os.environ or "NX_TASK_HASH" in os.environ
        report = {"runner": "pytest", "cwd": self.cwd, "tests": list(self.tests.values())}
        report["selective"] = selective or cached
        if incomplete:
            report["incomplete"] = incomplete
        try:
            with open(self.path, "w", encoding="utf-8") as file:
                json.dump(report, file)
        except OSError:
            pass  # As above.
