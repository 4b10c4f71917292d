"""launch-limit: a required workgroup size that cannot be launched."""

from rule_support import WorkgroupCase


class LaunchLimit(WorkgroupCase):
    def test_a_required_size_must_fit(self):
        size = dict(reqd_workgroup_size=[32, 32, 1], max_flat_workgroup_size=1024)
        self.assert_quiet(self.using(64, **size))
        self.assert_fires("launch-limit", self.using(65, **size), says="at most 64")

    def test_a_required_size_must_be_allowed(self):
        self.assert_quiet(self.using(4, reqd_workgroup_size=[256, 1, 1]))
        self.assert_fires("launch-limit", self.using(4, reqd_workgroup_size=[257, 1, 1]))
