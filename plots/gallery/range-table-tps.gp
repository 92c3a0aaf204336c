# Made by partsim. To draw it again: gnuplot range-table-tps.gp
reset session
name = "range-table-tps"
formats = "svg"  # svg, pdf, png and tex can be added here
width = 540.0; height = 322.0; font_size = 10.0; pixels = 2.0000

# Style. Lines take Okabe and Ito's colours, which colour-blind readers can tell apart, and differ
# in dashes and markers too. Neighbouring fills differ in lightness too.
set encoding utf8
colour(i) = word("#0072B2 #D55E00 #009E73 #000000 #CC79A7 #E69F00 #56B4E9 #777777", i % 8 + 1)
# One fill for what is left over, one for each phase, and one for each wait event.
fills = "#FFFFFF #0072B2 #E69F00 #999933 #882255 #9AD0F0 #26185F #2E9C8A #C8C8C8 #F5EE9E \
  #D55E00 #5C2A0A #CC79A7 #9FE3D0 #DDCC77 #5F7FA8 #AA4499 #444444 #F7C6C6 #14532D #B8E986 #DDDDDD"
fill(i) = word(fills, i % words(fills) + 1)
marker(i) = int(word("7 5 9 13 11 15", i % 6 + 1))
open_marker(i) = marker(i) - 1
dash(i) = i % 5 + 1
set dashtype 1 solid
set dashtype 2 (5, 2.5)
set dashtype 3 (1.2, 2)
set dashtype 4 (6, 2, 1.2, 2)
set dashtype 5 (10, 3)
set palette defined (0 "#440154", 1 "#3B528B", 2 "#21918C", 3 "#5EC962", 4 "#FDE725")

set border 3 back linewidth 0.6 linecolor "#333333"
set grid ytics back linetype 1 linewidth 0.4 linecolor rgb "#E2E2E2"
set tics out nomirror
set style fill transparent solid 0.14 noborder
unset key

# One terminal for each format. `width` and `height` are in points, and so are fonts and lines.
face = sprintf("Helvetica,%g", font_size)
bold = sprintf("Helvetica Bold,%g", font_size * 1.15)
small = sprintf("Helvetica,%g", font_size * 0.85)
svg = "svg size width*4/3.0, height*4/3.0 font face fontscale 4/3.0 linewidth 4/3.0 \
  noenhanced background 'white'"
pdf = "pdfcairo size width/72.0, height/72.0 font face fontscale 0.75 linewidth 2 \
  dashlength 2.5 noenhanced"
png = "pngcairo size width*pixels, height*pixels font face fontscale 0.75*pixels linewidth pixels \
  pointscale pixels dashlength 2.5 noenhanced"
tex = "cairolatex pdf input color colortext size width/72.0, height/72.0 font face fontscale 0.75 \
  linewidth 4 dashlength 2.5 \
  header sprintf('\\fontsize{%g}{%g}\\selectfont', font_size, font_size * 1.2)"
txt = "dumb size 100, 28 mono noenhanced"

# What a length in points comes to in each terminal.
dot(points) = points / (format eq "svg" ? 0.56 * font_size : 6.0)
tick(points) = points / (format eq "svg" ? 0.75 * font_size : 4.0)
lift(points) = (points + (format eq "svg" ? 0.2 * font_size : 0)) / height
either(plain, latex) = format eq "tex" ? latex : plain

# Data: x, y, and then the ends of a band or the value of a cell.
# "range_table = list"
$panel1_series1 << END
1 24245.22 20289.69 26770.47
3 20634.16 17247.64 22800.28
10 13512.98 11268.89 14953.89
30 6092.669 1415.814 9966.604
100 1962.543 452.9231 3228.696
300 561.4868 129.3009 925.422
1000 52.89048 12.17031 87.22936
3000 7.715971 1.775331 12.72639
END
# "published"
$panel1_series2 << END
300 561.3
END
# "range_table = array"
$panel1_series3 << END
1 24249.72 20293.66 26775.26
3 20653.52 17263.94 22821.58
10 13576.55 11322.16 15024.03
30 6195.585 1439.968 10133.57
100 2085.661 481.7279 3428.95
300 708.9462 163.2909 1168.262
1000 82.66721 19.02311 136.332
3000 16.63819 3.828344 27.44145
END
# "published"
$panel1_series4 << END
300 685.47
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label either("Range table: list against array", "\134bfseries Range table: list against array") at screen 0.0857, 0.9654 font bold
    set label either("range_table = list", "range\134_table = list") at screen 0.1422, 0.9157
    set label either("range_table = array", "range\134_table = array") at screen 0.3839, 0.9157
    set label "published" at screen 0.6124, 0.9157
    set label "Transactions per second" at screen 0.0164, 0.5186 center rotate by 90
    set label "Partitions" at screen 0.5318, 0.0812 center
    set label either("Bands: where a real server should land nine times in ten.", "\134scriptsize Bands: where a real server should land nine times in ten.") at screen 0.0857, 0.0314 font small tc rgb "#555555"
    set arrow from screen 0.0857, 0.9157 to screen 0.1339, 0.9157 nohead lc rgb colour(0) dt dash(0) lw 1.40
    set label "" at screen 0.1098, 0.9157 front point pt marker(0) ps dot(4.0) lc rgb colour(0)
    set arrow from screen 0.3274, 0.9157 to screen 0.3756, 0.9157 nohead lc rgb colour(1) dt dash(1) lw 1.40
    set label "" at screen 0.3515, 0.9157 front point pt marker(1) ps dot(4.0) lc rgb colour(1)
    set label "" at screen 0.5948, 0.9157 front point pt open_marker(0) ps dot(8.5) lc rgb colour(3) lw 0.90
    set margins at screen 0.0857, at screen 0.9778, at screen 0.1615, at screen 0.8758
    unset logscale x; set xrange [0.725964109:4132.4357]; set logscale x
    set xtics ("" (0.8) 1, "" (0.9) 1, "1" (1), "" (2) 1, "" (3) 1, "" (4) 1, "" (5) 1, "" (6) 1, "" (7) 1, "" (8) 1, "" (9) 1, "10" (10), "" (20) 1, "" (30) 1, "" (40) 1, "" (50) 1, "" (60) 1, "" (70) 1, "" (80) 1, "" (90) 1, "100" (100), "" (200) 1, "" (300) 1, "" (400) 1, "" (500) 1, "" (600) 1, "" (700) 1, "" (800) 1, "" (900) 1, "1k" (1000), "" (2000) 1, "" (3000) 1, "" (4000) 1)
    unset logscale y; set yrange [1.20820622:39343.3999]; set logscale y
    set ytics ("" (2) 1, "" (3) 1, "" (4) 1, "" (5) 1, "" (6) 1, "" (7) 1, "" (8) 1, "" (9) 1, "10" (10), "" (20) 1, "" (30) 1, "" (40) 1, "" (50) 1, "" (60) 1, "" (70) 1, "" (80) 1, "" (90) 1, "100" (100), "" (200) 1, "" (300) 1, "" (400) 1, "" (500) 1, "" (600) 1, "" (700) 1, "" (800) 1, "" (900) 1, "1k" (1000), "" (2000) 1, "" (3000) 1, "" (4000) 1, "" (5000) 1, "" (6000) 1, "" (7000) 1, "" (8000) 1, "" (9000) 1, "10k" (10000), "" (20000) 1, "" (30000) 1)
    plot NaN, \
      $panel1_series1 using 1:3:4 with filledcurves fc rgb colour(0), \
      $panel1_series3 using 1:3:4 with filledcurves fc rgb colour(1), \
      $panel1_series1 using 1:2 with lines lc rgb colour(0) dt dash(0) lw 1.40, \
      $panel1_series1 using 1:2 with points pt marker(0) ps dot(4.0) lc rgb colour(0), \
      $panel1_series2 using 1:2 with points pt open_marker(0) ps dot(8.5) lc rgb colour(0) lw 0.90, \
      $panel1_series3 using 1:2 with lines lc rgb colour(1) dt dash(1) lw 1.40, \
      $panel1_series3 using 1:2 with points pt marker(1) ps dot(4.0) lc rgb colour(1), \
      $panel1_series4 using 1:2 with points pt open_marker(1) ps dot(8.5) lc rgb colour(1) lw 0.90
    unset label; unset arrow; unset object; unset colorbox
    unset multiplot
  }
  unset output
}
