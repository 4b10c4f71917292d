"""Questions about devices, against the tables in tests/data/facts."""

from support import PROCESSORS, Case, run, run_json, table


def as_cell(value):
    if isinstance(value, bool):
        return "y" if value else "n"
    if isinstance(value, list):
        return ",".join(map(str, value)) or "-"
    return "-" if value is None else str(value)


def field(command, name, key, *flags):
    return run(command, name, "--field", key, *flags).stdout.strip()


class Devices(Case):
    def test_info_has_every_column_of_every_processor(self):
        for name, row in PROCESSORS.items():
            info = run_json("info", name)
            self.assertEqual({key: as_cell(info[key]) for key in row}, row)

    def test_device_names(self):
        for row in table("facts/clrx-devices.tsv"):
            with self.subTest(row["input"]):
                if row["device"] == "-":
                    self.assert_refused(run("info", row["input"]), "Unknown GPU device type")
                elif row["origin"] == "test":
                    info = run_json("info", row["input"])
                    self.assertEqual(
                        [info["device"], info["architecture"], info["processor"]],
                        [row["device"], row["architecture"], row["llvm_processor"]],
                    )

    def test_architecture_names(self):
        for row in table("facts/clrx-architectures.tsv"):
            with self.subTest(row["input"]):
                if row["architecture"] == "-":
                    refusal = run("info", "--arch", row["input"])
                    self.assert_refused(refusal, "Unknown GPU architecture")
                else:
                    found = field("info", row["input"], "architecture")
                    self.assertEqual(found, row["architecture"])

    def test_limits(self):
        for kind in ("max", "extra"):
            for row in table(f"facts/clrx-{kind}-registers.tsv"):
                flags = [] if row["flag"] == "-" else [f"--{row['flag']}"]
                key = f"{kind}_{row['register_type']}s"
                found = field("limits", row["architecture"], key, *flags)
                self.assertEqual(found, row[f"{kind}_registers"], row)

    def test_the_lowest_pair_decides_the_extras(self):
        self.assertEqual(field("limits", "fiji", "extra_sgprs", "--vcc", "--flat", "--xnack"), "6")
        self.assertEqual(field("limits", "gfx900:xnack+", "extra_sgprs", "--vcc"), "4")

    def test_a_mistake_gets_the_nearest_name(self):
        self.assert_refused(run("info", "tahitti"), "Unknown GPU device type", "'tahiti'")
        self.assert_refused(run("limits", "GCN1.3"), "Unknown GPU architecture", "'GCN1.")
        self.assert_refused(run("info", "fiji", "--field", "procesor"), "'processor'")

    def test_list(self):
        listed = [device["processor"] for device in run_json("list")["devices"]]
        self.assertEqual(sorted(listed), sorted(PROCESSORS))
        self.assertEqual(run("list", "^FIJI$").stdout.splitlines()[1].split()[0], "gfx803")
        self.assert_refused(run("list", "("), "malformed")
