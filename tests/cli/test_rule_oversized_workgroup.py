"""oversized-workgroup: a maximum workgroup size that cannot be resident."""

from rule_support import WorkgroupCase


class OversizedWorkgroup(WorkgroupCase):
    def test_the_maximum_size_should_fit(self):
        self.assert_quiet(self.using(84, max_flat_workgroup_size=768))
        self.assert_fires("oversized-workgroup", self.using(84, max_flat_workgroup_size=769))
