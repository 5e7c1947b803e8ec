"""What the picture shows of a world, and what the gallery's scenes claim."""

import math
import re

from cli import DRIFTER, GALLERY, CliTest, rows_of

# At 80x24 it has two columns and one row a metre, with 0,0 at the corner of cell (0, 21).
STAGE = "world size=40,20 walls=none\n"


class PictureTest(CliTest):
    def picture(self, scene, *options):
        lines = self.screen(STAGE + scene, "--ticks", 0, *options).split("\n")
        return [line.ljust(80) for line in lines[:21]]

    @staticmethod
    def at(picture, x, y):
        return picture[int(21 - y)][int(2 * x)]


class Links(PictureTest):
    ENDS = "particle a pos=10,15.5\nparticle b pos=30,15.5\n"

    def test_a_slack_rope_sags_as_far_as_its_length_allows(self):
        for depth in (0, 2, 4):
            # The length of a parabola, by its integral.
            slope = 4 * depth / 20
            length = 10 * (math.hypot(1, slope) + math.asinh(slope) / slope) if depth else 20
            picture = self.picture(f"{self.ENDS}rope a=a b=b length={length}")
            (row,) = (row for row in range(1, 21) if picture[row][40] != " ")
            self.assertEqual(row, 5 + depth)

    def test_a_spring_is_a_zigzag(self):
        self.assertIn("/\\" * 15, self.picture(self.ENDS + "spring a=a b=b stiffness=1")[5])

    def test_hinges_motors_and_pins_are_marked(self):
        planks = "box a pos=10,10.5 size=12,3\nhinge a=a at=6.2,10.5"
        self.assertEqual(self.at(self.picture(planks), 6.2, 10.5), "*")
        self.assertEqual(self.at(self.picture(planks + " motor=9"), 6.2, 10.5), "+")
        pinned = self.screen(STAGE + "circle c pos=9,9 radius=3\nat 0t pin c", "--ticks", 1)
        self.assertIn("X", pinned)

    def test_a_net_of_one_colour_has_a_skin(self):
        net = "particle k pos=10,5 grid=2x2 spacing=10 link=rod"
        self.assertEqual(self.at(self.picture(net + " color=red"), 15, 10.5), ":")
        self.assertEqual(self.at(self.picture(net), 15, 10.5), " ")

    def test_a_net_of_springs_shows_only_its_outline(self):
        net = "particle k pos=10,5.5 grid=3x3 spacing=6 link=spring stiffness=9 color=red"
        found = [self.at(self.picture(net), *at) for at in ((13, 5.5), (13, 11.5), (10.2, 8.5))]
        self.assertEqual(found, ["-", ":", "|"])

    def test_a_circle_on_an_axle_is_a_wheel(self):
        wheel = "circle w pos=10.25,10.5 radius=1.75 angle={}\nhinge a=w at=10.25,10.5"
        for angle, hub in ((0, "( (+) )"), (45, "( (x) )"), (90, "( (+) )")):
            self.assertIn(hub, "".join(self.picture(wheel.format(angle))))


class Scenery(PictureTest):
    def test_the_ground_is_filled_under_terrain_and_not_under_a_shelf(self):
        points = ["0,5", "12,9", "12,4", "40,8"]
        for order in (points, points[::-1]):
            terrain = "".join(f"segment from={a} to={b}\n" for a, b in zip(order, order[1:]))
            picture = self.picture(terrain + "segment from=20,15 to=30,16")
            found = [self.at(picture, *point) for point in ((6, 2.5), (25, 2.5), (25, 11.5))]
            self.assertEqual(found, [":", ":", " "])

    def test_decor_is_drawn_and_recorded_and_changes_nothing(self):
        decor = "decor box pos=20,10 size=8,8\ndecor circle pos=20,10 radius=2 color=default\n"
        picture = self.picture(decor)
        self.assertEqual([self.at(picture, x, 10.5) for x in (14, 17, 20)], [" ", ":", " "])
        found = self.summary(DRIFTER + decor, "--record", "run.scene")
        self.assertEqual((found["bodies"], found["hash"]), (1, self.summary(DRIFTER)["hash"]))
        self.assertEqual(len(re.findall(r"(?m)^decor ", self.read("run.scene"))), 2)


class Screen(CliTest):
    def test_a_tall_screen_has_the_timeline_and_the_accumulator(self):
        for size, shown in (("80x24", False), ("160x48", True)):
            screen = self.ticklab("--screen", size, "--ticks", 9, "welcome").stdout
            self.assertEqual((" frames |" in re.sub(" +", " ", screen), " alpha " in screen),
                             (shown, shown))

    def test_a_plot_has_round_labels_and_its_line_passes_them(self):
        scene = "world gravity=0,0 walls=none\nparticle p vel=10,0\nview plot=p.x\n"
        screen = self.screen(scene, "--seconds", 9.99, size="112x35")
        labelled = re.findall(r"(?m)^ *(\d+) \+( *)\S", screen)
        self.assertEqual([label for label, _ in labelled], ["100", "50", "0"])
        for label, before in labelled:
            self.assertAlmostEqual(len(before), int(label), delta=8)  # a column is 1 m


class Gallery(CliTest):
    def test_no_note_is_cut_or_wrapped_at_80_columns(self):
        for path in GALLERY:
            for note in re.findall(r'(?m)^note "(.*)"', path.read_text()):
                self.assertLessEqual(len(note), 78, path.stem)

    def last_rows(self, scene, ticks, seed):
        words = ("--headless", "--seed", seed, "--ticks", ticks, "--every", ticks, "--trace", "-")
        return [row for row in rows_of(self.ticklab(*words, scene).stdout) if row["tick"] == ticks]

    def test_the_galton_board_gives_the_binomial(self):
        """The two outer bins on each side count as one. With 6 degrees of freedom, chance gives a
        chi-square above 22.5 once in a thousand times."""
        bins = [min(7, max(1, round((row["x"] - 20) / 2.2) + 4))
                for seed in range(1, 4) for row in self.last_rows("galton", 2500, seed)]
        shares = {k: math.comb(8, k) + (k in (1, 7)) for k in range(1, 8)}
        wanted = {k: share / 256 * len(bins) for k, share in shares.items()}
        self.assertEqual(len(bins), 3 * 240)
        self.assertLess(sum((bins.count(k) - n) ** 2 / n for k, n in wanted.items()), 22.5)

    def test_the_opening_scene_is_still_lively_after_ten_minutes(self):
        balls = [row for row in self.last_rows("welcome", 9000, 1) if row["body"][0] == "b"]
        self.assertTrue(all(-2 < row["x"] < 42 and 0 < row["y"] < 40 for row in balls))
        self.assertGreater(sum(math.hypot(row["vx"], row["vy"]) > 2 for row in balls), 3)
