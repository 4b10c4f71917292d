"""The page of annotate --format html, in a real browser."""

import re
import tempfile
import unittest
from pathlib import Path

from browser import CHROMIUM, CONTROL, DOWN, DRIVER, END, ENTER, ESCAPE, HOME, SHIFT, UP, Browser
from support import KERNELS, ROOT, assemble, kernel, llvm, run, run_json

# The text of each column at a height of the window, as a reader sees it there.
TEXT_AT = """(y => {
  const chunk = [...document.querySelectorAll(".chunk")].find(chunk => {
    const { top, bottom } = chunk.getBoundingClientRect();
    return top <= y && y < bottom;
  });
  return [...chunk.querySelectorAll(".cells, .code")].map(({ firstChild: text }) => {
    const range = new Range();
    for (const line of text?.data.matchAll(/.+/g) ?? []) {
      range.setStart(text, line.index);
      range.setEnd(text, line.index + line[0].length);
      const { top, bottom } = range.getBoundingClientRect();
      if (top <= y && y < bottom) return line[0].trim();
    }
    return "";
  });
})"""

# The rectangle around the first occurrence of a text in the code.
RECTANGLE_OF = """(wanted => {
  const text = [...document.querySelectorAll(".chunk .code")].map(code => code.firstChild)
    .find(text => text.data.includes(wanted));
  const range = new Range();
  range.setStart(text, text.data.indexOf(wanted));
  range.setEnd(text, text.data.indexOf(wanted) + wanted.length);
  return range.getBoundingClientRect().toJSON();
})"""

LOOP = """\
  v_mov_b32 v1, 0
  v_mov_b32 v2, 7
again:
  v_add_u32 v1, v1, v2
  s_sub_u32 s0, s0, 1
  s_cbranch_scc0 again

  ds_write_b32 v0, v1"""

# The peak is one row of 40,000, at line 25,006.
LONG = "\n".join(
    [f"s_mov_b32 s1, {100_000 + row}" for row in range(25_000)]
    + ["v_mov_b32 v1, 1", "v_mov_b32 v2, 2", "v_mov_b32 v3, 3", "ds_write2_b32 v1, v2, v3"]
    + [f"s_mov_b32 s1, {200_000 + row}" for row in range(14_995)]
)


def middle(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def setUpModule():
    global browser, folder, pages
    if not (CHROMIUM and DRIVER):
        raise unittest.SkipTest("it needs chromium and chromedriver")
    browser = Browser(unittest.addModuleCleanup)
    temporary = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(temporary.cleanup)
    folder = Path(temporary.name)
    pages = {}


def attention(name="attention.co", *flags):
    """Its source lies under a long path, as in a real build."""
    source = folder / "a-long-folder-of-the-build/with/more/folders/attention.hip"
    if not (folder / name).exists():
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text((KERNELS / "attention.hip").read_text())
        language = ["-x", "hip", "-nogpuinc", "-nogpulib", "--offload-arch=gfx906", "-O2", "-g"]
        only_device = ["--cuda-device-only", "--no-gpu-bundle-output"]
        sizes = ["-DDIM=64", "-DTHREADS=1024"]
        llvm("clang", *language, *only_device, *sizes, *flags, source, "-o", folder / name)
    return folder / name


def two_kernels():
    """The second has a name that an address must escape, and its body starts at line 15."""
    return kernel("gfx906", "v_mov_b32 v1, 1", name="first") + kernel("gfx906", LOOP, name="b$2")


class Page(unittest.TestCase):
    maxDiff = None

    def tearDown(self):
        self.assertEqual(browser.errors(), [])

    def show(self, source, *flags, address="", size=(1280, 800)):
        """Opens the page of a file, or of a text as k.s."""
        if (source, flags) not in pages:
            path = source
            if isinstance(source, str):
                path = folder / "k.s"
                path.write_text(source)
            done = run("annotate", path, "--format", "html", *flags)
            self.assertEqual(done.returncode, 0, done.stderr)
            pages[source, flags] = folder / f"{len(pages)}.html"
            pages[source, flags].write_text(done.stdout)
        browser.resize(*size)
        # Without a query of its own, the browser would keep a page that is open already.
        browser.open(f"{pages[source, flags].as_uri()}?{self.id()}{size}{address}")
        browser.settle()

    def texts(self, selector):
        script = "[...document.querySelectorAll(arguments[0])].map(node => node.innerText ?? "
        texts = browser.evaluate(script + "node.textContent)", selector)
        return [" ".join(text.split()) for text in texts]

    def text(self, selector):
        return self.texts(selector)[0]

    def box(self, selector):
        script = "document.querySelector(arguments[0]).getBoundingClientRect().toJSON()"
        return browser.evaluate(script, selector)

    def text_at(self, y):
        return browser.evaluate(f"{TEXT_AT}(arguments[0])", y)

    def box_of_text(self, text):
        return browser.evaluate(f"{RECTANGLE_OF}(arguments[0])", text)

    def chosen(self):
        """The columns of the chosen line, which must be in view below the headings."""
        browser.settle()
        y = middle(self.box(".band.chosen"))[1]
        self.assertGreater(y, self.box(".headings")["bottom"])
        self.assertLess(y, self.box("#listing")["bottom"])
        return self.text_at(y)

    def address(self):
        return browser.evaluate("location.hash")

    def go(self, text):
        browser.press("g" + text + ENTER)


class Address(Page):
    def assert_shows(self, name, line, code):
        chosen = self.chosen()
        self.assertEqual((self.text("h1"), chosen[0]), (name, str(line)))
        self.assertIn(code, chosen[-1])
        self.assertEqual(self.text("#kernel :checked"), f"{name} (gfx906)")

    def test_it_survives_reload_back_and_forward(self):
        self.show(two_kernels())
        self.assertEqual(self.address(), "#kernel=first&line=4")
        browser.click("#kernel option:nth-child(2)")
        self.go("20")
        self.assertEqual(self.address(), "#kernel=b%242&line=20")
        browser.send("/refresh")
        self.assert_shows("b$2", 20, "s_cbranch_scc0")
        browser.send("/back")
        self.assert_shows("b$2", 16, "v2, 7")
        browser.send("/back")
        self.assert_shows("first", 4, "v1, 1")
        browser.send("/forward")
        self.assert_shows("b$2", 16, "v2, 7")

    def test_back_from_another_page_shows_the_kernel_under_its_own_name(self):
        self.show(two_kernels())
        browser.click("#kernel option:nth-child(2)")
        browser.open("about:blank")
        browser.send("/back")
        self.assert_shows("b$2", 16, "v2, 7")

    def test_it_keeps_the_instruction_the_view_and_the_register(self):
        self.show(attention(), address="#kernel=attention&line=attention.hip:28&register=v3")
        browser.press("s" + DOWN)
        before = self.chosen()
        self.assertRegex(self.address(), r"line=attention.hip:28&at=0x\w+&view=instructions&reg")
        browser.send("/refresh")
        self.assertEqual(self.chosen(), before)
        self.assertEqual(self.text("#register :checked"), "v3")

    def test_it_tells_apart_the_targets_of_one_kernel(self):
        self.show("k:\nv_mov_b32 v1, 0\ns_endpgm\n", "-d", "gfx900", "-d", "gfx906")
        browser.click("#kernel option:nth-child(2)")
        browser.send("/refresh")
        self.assertIn("gfx906", self.text("#origin"))

    def test_a_stale_one_says_so(self):
        self.show(two_kernels(), address="#kernel=gone&line=20")
        self.assertEqual(self.text("#message"), "This page has no kernel gone.")
        self.show(two_kernels(), address="#kernel=first&line=99")
        self.assertEqual(self.text("#message"), "This kernel has no code at 99.")


class Header(Page):
    def test_figures(self):
        sizes = dict(group_segment_fixed_size=1024, private_segment_fixed_size=48)
        self.show(kernel("gfx906", LOOP, next_free_vgpr=41, **sizes), "--lds", "512")
        expected = [
            "VGPRs 44 allocated 3 live, 3 referenced",
            "SGPRs 32 allocated 1 live, 1 referenced",
            "LDS 1,536 B 512 from the launch; 0 of 1 instruction checked for races",
            "Scratch 48 B per work-item",
            "Waves per SIMD 5 of 10 limited by VGPRs; shed 1 VGPR for 6",
        ]
        self.assertEqual(self.texts("#figures > div"), expected)
        self.assertEqual(self.text("#bounds"), "")

    def test_lower_bounds_say_so(self):
        self.show(kernel("gfx906", "v_mov_b32 v1, 0\ns_swappc_b64 s[6:7], s[4:5]\ns_nop 0"))
        self.assertIn("at least 1 live, at least 2 referenced", self.text("#figures"))
        self.assertIn("lower bound: at line 5, the target of this call", self.text("#bounds"))
        self.assertEqual(self.text_at(self.box("#listing .bound")["bottom"] + 9)[0], "6")

    def test_findings_stand_at_their_lines(self):
        self.show(ROOT / "samples/copy_broken.s", address="#line=12")
        for view in "instructions", "source":
            browser.click(f"#show-{view}")
            self.assertIn("only v0-v7 are allocated", self.text("#listing .error"))
            notice = self.box("#listing .error")
            self.assertEqual(self.text_at(notice["top"] - 9)[0], "15")
            self.assertEqual(self.text_at(notice["bottom"] + 9)[0], "16")
        browser.press("f")
        self.assertEqual(self.chosen()[0], "15")

    def test_a_finding_about_a_directive_stands_at_the_directive(self):
        self.show(kernel("gfx906", "v_mov_b32 v1, 0", next_free_vgpr=200))
        self.assertRegex(self.text("#listing .notice"), r"^k.s:9: .*\[over-declared\]")
        browser.click("#findings .link")
        self.assertEqual(self.chosen(), ["9", "", "", ".amdhsa_next_free_vgpr 200"])


class Explanation(Page):
    def test_the_peak_and_the_spills_by_variable(self):
        self.show(attention())
        (data,) = run_json("annotate", attention())["kernels"]
        line = data["source_lines"][data["rows"][data["peak"]["row"]]["source_line"]]
        self.assertEqual(self.text("#peak h2"), f"The peak is at attention.hip:{line['line']}")
        self.assertEqual(self.text("#peak .excerpt"), line["text"].strip())
        self.assertRegex(self.text("#peak"), r"\d\d VGPRs (acc|query) attention.hip:1[89]")
        self.assertIn(f"{data['spills']['vgprs']} VGPRs to scratch", self.text("#spills"))
        self.assertRegex(self.text("#spills"), r"\d\d VGPRs (acc|query) attention.hip:1[89]")

        counts = [line["live"]["vgprs"], line["live"]["sgprs"]]
        counts += [line[key] or "" for key in ("spills", "reloads", "loop_depth")]
        self.assertEqual(self.chosen(), [*map(str, [line["line"], *counts]), line["text"].strip()])
        browser.click("#peak .group .link")
        self.assertRegex(self.chosen()[-1], r"^float (acc|query)\[kDim\];")

    def test_spills_and_reloads_are_marked(self):
        self.show(attention(), address="#view=instructions")
        for kind, text, opcode in [("spill", "to", "store"), ("reload", "from", "load")]:
            browser.press(f"/{text} scr{ENTER}{ESCAPE}")
            self.assertRegex(self.chosen()[-1], f"^buffer_{opcode}.* // {kind} {text} scratch$")
            self.assertEqual(len(self.texts(f".band.chosen.{kind}")), 1)

    def test_names_and_advice(self):
        body = ".set v_far, 40\nv_mov_b32 v[v_far], 0\nds_write_b32 v0, v[v_far]"
        self.show(kernel("gfx906", body, next_free_vgpr=41))
        self.assertIn("v_far v40 written at line 5, next read at line 6", self.text("#peak"))
        self.assertRegex(self.text("#advice"), r"set v_far to \d+, not 40.* for 10 waves")

    def test_a_branch_leads_to_its_label(self):
        self.show(kernel("gfx906", LOOP))
        label = re.search(r"s_cbranch_scc0 (\S+)", self.text("#listing"))[1]
        self.assertIn(f"{label}: // loop depth 1 v_add_u32", self.text("#listing"))
        branch = self.box_of_text(f"s_cbranch_scc0 {label}")
        browser.drag((branch["right"] - 4, middle(branch)[1]))
        self.assertEqual(self.chosen()[0], "7")
        browser.send("/back")
        self.assertEqual(self.chosen()[0], "9")

    def test_text_stays_text_and_nothing_is_fetched(self):
        markup = "</script><img src=x onerror=alert(1)><!--"
        source = kernel("gfx900", f"v_mov_b32 v9, 0 // {markup}", name="k")
        self.show(source.replace("k:", '"<img>":').replace("kernel k", 'kernel "<img>"'))
        self.assertEqual(self.text("h1"), "<img>")
        self.assertIn("'<img>'", self.text("#findings"))
        self.assertIn(markup, self.text("#peak"))
        for view in "source", "instructions":
            browser.click(f"#show-{view}")
            self.assertIn(markup, self.chosen()[-1])
        self.assertEqual(self.texts("img, [src], [href]"), [])
        self.assertEqual(browser.evaluate("performance.getEntriesByType('resource')"), [])


class Text(Page):
    def copied(self):
        browser.press("c", holding=CONTROL)
        browser.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
        browser.press("v", holding=CONTROL)
        return browser.evaluate("document.activeElement.value")

    def test_forty_thousand_rows(self):
        self.show(kernel("gfx906", LONG))
        self.assertIn("40,000 instructions", self.text("#origin"))
        self.assertLess(browser.evaluate("document.querySelectorAll('*').length"), 4000)

        with self.subTest("a click on or near the marker selects the peak"):
            x, y = middle(self.box("#peak-marker"))
            flag = self.box("#peak-marker")["top"] + 6
            for point in (x, y), (x - 10, y), (x + 10, y), (x + 18, flag):
                browser.press(HOME)
                browser.drag(point)
                self.assertEqual(self.chosen()[0], "25006")
            browser.drag((x + 60, y))
            self.assertGreater(int(self.chosen()[0]), 26_000)

        with self.subTest("go to a line"):
            self.go("39000")
            self.assertEqual(self.chosen()[0], "39000")
            self.assertIn("s_mov_b32 s1, 213992", self.chosen()[-1])

        with self.subTest("the page's search"):
            browser.press(f"/s1, 10777{ENTER}{ENTER}")
            self.assertEqual((self.chosen()[0], self.text("#message")), ("7775", "2 of 10 lines"))
            browser.press(ENTER, holding=SHIFT)
            self.assertEqual(self.chosen()[0], "7774")
            browser.press(ESCAPE)

        with self.subTest("the browser's search finds what is far out of view"):
            self.assertTrue(browser.evaluate("window.find('s1, 214990', true, false, true)"))

        with self.subTest("a selection survives scrolling, and is copied without the counts"):
            browser.press(HOME)
            start = self.box_of_text("s_mov_b32 s1, 0x186a0")
            browser.drag((start["left"] + 1, middle(start)[1]))
            browser.evaluate("document.getElementById('listing').scrollBy(0, 20000)")
            browser.settle()
            browser.drag(middle(self.box("#listing")), holding=SHIFT)
            browser.press(END)
            self.assertEqual(self.chosen()[-1], "s_endpgm")
            lines = [line.split("//")[0].strip() for line in self.copied().splitlines()]
            expected = [f"s_mov_b32 s1, {100_000 + row:#x}" for row in range(1000)]
            self.assertEqual(lines[:1000], expected)

    def test_a_drag_selects_text_and_leaves_the_place_alone(self):
        self.show(kernel("gfx906", LOOP))
        before = self.chosen()
        start, end = self.box_of_text("s_sub_u32"), self.box_of_text("s_cbranch_scc0")
        browser.drag((start["left"] + 1, middle(start)[1]), (end["right"] - 1, middle(end)[1]))
        self.assertEqual(self.chosen(), before)
        self.assertEqual(self.copied(), "s_sub_u32 s0, s0, 1\n  s_cbranch_scc0")

    def test_select_all_takes_the_code_alone(self):
        self.show(kernel("gfx906", "s_nop 0\ns_nop 1"))
        browser.click("#listing")
        browser.press("a", holding=CONTROL)
        self.assertEqual(self.copied().strip(), "k:\n  s_nop 0\n  s_nop 1\n  s_endpgm")

    def test_go_to_a_line_without_code_or_beyond_the_end(self):
        self.show(kernel("gfx906", LOOP))
        self.go("10")
        self.assertEqual(self.chosen()[0], "11")
        self.assertIn("10 has no code", self.text("#message"))
        self.go("500")
        self.assertEqual(self.chosen()[0], "11")
        self.assertEqual(self.text("#message"), "This kernel has no line 500.")

    def test_go_to_an_offset_of_a_binary(self):
        (folder / "plain.s").write_text(kernel("gfx906", LOOP))
        self.show(assemble(folder / "plain.s", folder / "plain.o", "gfx906"))
        self.go("+0xc")
        self.assertEqual(self.chosen(), ["+0xc", "3", "1", "s_sub_u32 s0, s0, 1"])
        self.assertEqual(self.address(), "#kernel=k&at=0xc")

    def test_compiler_output_has_two_kinds_of_line(self):
        path = attention("attention.s", "-S")
        self.show(path)
        self.go("30")
        self.assertIn("const float scale", self.chosen()[-1])
        last = [line.strip() for line in path.read_text().split("\n")].index("s_endpgm") + 1
        browser.press("s")
        self.go(str(last))
        self.assertEqual((self.chosen()[0], self.chosen()[-1]), (str(last), "s_endpgm"))


class Controls(Page):
    def test_headings_stand_above_their_columns_and_marks_have_a_legend(self):
        self.show(attention())
        names = ["Line", "VGPR", "SGPR", "Spills", "Reloads", "Loop", "attention.hip"]
        self.assertEqual(self.texts(".headings > *"), names)
        browser.press("s")
        self.assertEqual(self.texts(".headings > *"), ["Offset", "VGPR", "SGPR", "Instruction"])
        self.assertAlmostEqual(self.box(".headings")["top"], self.box("#listing")["top"], delta=2)
        for column in ".vgprs", ".sgprs", ".code":
            heading, cells = self.box(f".headings {column}"), self.box(f".chunk {column}")
            self.assertAlmostEqual(heading["left"], cells["left"], delta=1)
        self.assertEqual(self.text("#marks"), "peak spill reload register is live written read")
        self.assertEqual(self.text("#plot-legend"), "VGPRs SGPRs loop spill reload")

    def test_the_keys_work_wherever_the_focus_is_but_in_a_list(self):
        self.show(two_kernels(), address="#kernel=b%242")
        for selector in "#peak .link", "#show-source", "#listing":
            with self.subTest(selector):
                browser.evaluate("document.querySelector(arguments[0]).focus()", selector)
                browser.press(END + UP)
                self.assertEqual(self.chosen()[0], "22")
                browser.press("p" + DOWN)
                self.assertEqual(self.chosen()[0], "18")
                self.assertEqual(self.address(), "#kernel=b%242&line=18")
        browser.press("/ps" + DOWN)
        self.assertEqual(self.chosen()[0], "19")
        self.assertEqual(browser.evaluate("document.activeElement.value"), "ps")

    def test_a_click_on_a_register_shows_its_life(self):
        self.show(kernel("gfx906", LOOP))
        browser.drag(middle(self.box_of_text("v2")))
        self.assertEqual(self.text("#ranges"), "is live from line 5 to line 9")
        script = "[...document.querySelectorAll('.band.held')].map(band => band.dataset.touch)"
        self.assertEqual(browser.evaluate(script), ["w", "r", "", ""])
        browser.press("n")
        self.assertEqual(self.chosen()[0], "7")
        browser.press(ESCAPE)
        self.assertEqual(browser.evaluate(script), [])

    def test_choosing_a_register_moves_nothing(self):
        for size in (1280, 800), (390, 800):
            self.show(attention(), address="#view=instructions", size=size)

            def layout():
                return [self.box(part) for part in ("#peak", "#spills", "#listing", ".sheet")]

            before = layout()
            browser.drag(middle(self.box("#peak small .link")))
            self.assertIn("is live from", self.text("#ranges"))
            self.assertEqual(layout(), before)

    def test_a_small_kernel_fills_the_plot(self):
        self.show(kernel("gfx906", LOOP))
        plot, curve = self.box("#plot"), self.box("#plot .curve.vgprs")
        self.assertGreater(curve["height"], 0.7 * plot["height"])
        self.assertGreater(curve["width"], 0.9 * plot["width"])
        self.assertEqual(sorted(self.texts("#plot .scale")), ["0", "1", "2", "3"])


class Widths(Page):
    def test_nothing_is_cut_off(self):
        long_name = kernel("gfx906", LOOP + "\nv_mov_b32 v9, 0", name="a_long_name_" * 12)
        sources = [attention(), long_name + kernel("gfx906", "s_nop 0")]
        parts = "h1, #kernel, .card, .notice, #tools > *, #register, #plot, .legend > *"
        outside = """[...document.querySelectorAll(arguments[0])].filter(node =>
            node.getBoundingClientRect().right > document.documentElement.clientWidth ||
            node.scrollWidth > node.clientWidth + 1 && node.id !== "kernel"
          ).map(node => node.id || node.className)"""
        for index, source in enumerate(sources):
            self.show(source)
            for width in 1280, 640, 390:
                with self.subTest(width=width, source=index):
                    browser.resize(width, 800)
                    browser.settle()
                    self.assertEqual(browser.evaluate(outside, parts), [])
                    listing = self.box("#listing")
                    self.assertGreater(listing["height"], 250)
                    self.assertGreater(listing["right"] - self.box(".chunk .code")["left"], 190)

    def test_a_link_brings_the_listing_into_view_on_a_phone(self):
        self.show(attention(), size=(390, 700))
        browser.click("#peak .group .link")
        self.assertRegex(self.chosen()[-1], r"^float (acc|query)")
        self.assertLess(self.box(".band.chosen")["bottom"], 700)

    def test_files_go_by_their_names(self):
        self.show(attention(), size=(640, 800))
        for view in "source", "instructions":
            browser.click(f"#show-{view}")
            self.assertNotIn("folders/", self.text("body"))
            self.assertNotIn(folder.name, self.text("body"))
        self.assertIn("// attention.hip:34 acc[d] =", self.text("#listing"))


class Reach(Page):
    """Each way to a place ends with that place on the screen."""

    PHONE = (390, 700)
    LATE = "global_load_dword v1, v[2:3], off\n" + "s_nop 0\n" * 80 + "ds_write_b32 v0, v1"

    def assert_on_screen(self):
        browser.settle()
        band = self.box(".band.chosen")
        self.assertTrue(0 <= band["top"] and band["bottom"] <= self.PHONE[1], band)

    def late_use(self, **options):
        self.show(kernel("gfx906", "v_mov_b32 v2, 0\nv_mov_b32 v3, 0\n" + self.LATE), **options)

    def test_the_peak_and_a_link_to_a_line_come_into_view_on_a_phone(self):
        self.show(attention(), size=self.PHONE)
        self.assertEqual(browser.evaluate("scrollY"), 0)
        browser.drag(middle(self.box("#peak-marker text")))
        self.assert_on_screen()
        browser.evaluate("scrollTo(0, 0)")
        browser.press("p")
        self.assert_on_screen()
        self.show(attention(), address="#line=attention.hip:20", size=self.PHONE)
        self.assert_on_screen()

    def test_the_labels_of_the_author_are_shown_and_found(self):
        self.show(ROOT / "samples/gemm_cdna.s")
        self.go("locate_output")
        self.assertEqual(self.text("#message"), "")
        self.assertEqual(self.text_at(self.box(".band.chosen")["top"] - 9)[-1], "locate_output:")

    def test_a_line_of_another_kernel_leads_there(self):
        self.show(two_kernels())
        self.go("18")
        self.assertEqual((self.text("h1"), self.chosen()[0]), ("b$2", "18"))
        self.assertEqual(self.text("#message"), "18 is in the kernel b$2.")

    def test_a_note_is_a_link_and_back_undoes_the_key_to_a_finding(self):
        self.late_use(address="#line=4")
        browser.press("f")
        self.assertEqual(self.chosen()[0], "87")
        browser.click(".sheet .notice p .link")
        self.assertIn("global_load_dword", self.chosen()[-1])
        for line in ("87", "4"):
            browser.send("/back")
            self.assertEqual(self.chosen()[0], line)

    def test_find_sees_rules_and_offsets(self):
        self.late_use()
        browser.press("/missing-wait" + ENTER)
        self.assertEqual(self.chosen()[0], "87")
        self.show(attention(), address="#view=instructions&at=0x0")
        browser.press("/+0x8" + ENTER)
        self.assertEqual(self.chosen()[0], "+0x8")

    def test_the_listing_scrolls_back_after_find(self):
        self.show(kernel("gfx906", f"s_nop 0 // {'x' * 300} needle\ns_nop 1"))
        browser.press("/needle" + ENTER)
        self.assertGreater(browser.evaluate("document.getElementById('listing').scrollLeft"), 0)
        browser.press(ESCAPE + DOWN)
        self.assertEqual(browser.evaluate("document.getElementById('listing').scrollLeft"), 0)

    def test_the_arrow_keys_move_through_a_list(self):
        self.show(two_kernels())
        browser.evaluate("document.getElementById('kernel').focus()")
        browser.press(DOWN)
        self.assertEqual(self.text("h1"), "b$2")

    def test_a_long_file_name_leaves_the_counts_in_the_readout(self):
        source = folder / f"{'long_' * 30}name.s"
        source.write_text(kernel("gfx906", LOOP))
        self.show(source, size=self.PHONE)
        self.assertIn("VGPRs", self.text("#readout span"))
        self.assertLessEqual(self.box("#readout span")["right"], self.box("figure")["right"])
