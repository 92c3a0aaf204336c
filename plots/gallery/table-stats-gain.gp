# Made by partsim. To draw it again: gnuplot table-stats-gain.gp
# Command: "partsim run scenarios/experiments/table-stats.ini"
# Seed: 1
reset session
name = "table-stats-gain"
formats = "svg"  # svg, pdf, png and tex can be added here
width = 540.0; height = 323.0; font_size = 10.0; pixels = 2.0000

# Style. Lines take Okabe and Ito's colours, which colour-blind readers can tell apart, and differ
# in dashes and markers too. Neighbouring fills differ in lightness too.
set encoding utf8
colour(i) = word("#0072B2 #D55E00 #009E73 #000000 #CC79A7 #E69F00 #56B4E9 #777777", i % 8 + 1)
# One fill for what is left over, one for each phase, and one for each wait event.
fills = "#FFFFFF #0072B2 #E69F00 #999933 #882255 #9AD0F0 #26185F #2E9C8A #C8C8C8 #F5EE9E \
  #D55E00 #5C2A0A #CC79A7 #9FE3D0 #DDCC77 #5F7FA8 #AA4499 #444444 #F7C6C6 #14532D #B8E986 #DDDDDD"
fill(i) = word(fills, i % words(fills) + 1)
band_grey = "#ECECEC"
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
  header sprintf('\\fontsize{%g}{%g}\\selectfont', font_size, font_size * 1.2) \
  .'\\ifdefined\\CurrentFilePath\\graphicspath{{\\CurrentFilePath/}}\\fi'"
txt = "dumb size 100, 28 mono noenhanced"

# What a length in points comes to in each terminal.
dot(points) = points / (format eq "svg" ? 0.56 * font_size : 6.0)
tick(points) = points / (format eq "svg" ? 0.75 * font_size : 4.0)
lift(points) = (points + (format eq "svg" ? 0.2 * font_size : 0)) / height
either(plain, latex) = format eq "tex" ? latex : plain

# Data: x, y, and then the ends of a band or the value of a cell.
# "Hash"
$panel1_series2 << END
1 1 0.9999984 1.000002
3 0.9999987 0.9999851 1.000012
10 0.9999992 0.9999923 1.000006
30 0.999969 0.9998541 1.000084
100 1.00005 0.999761 1.000338
300 1.000569 1.000079 1.001059
1000 1.004883 1.003052 1.006716
3000 1.039845 1.026977 1.052875
10000 1.300718 1.210242 1.397958
END
# "Extrapolated"
$panel1_series3 << END
1 1
3 0.9999987
10 0.9999992
30 0.999969
100 1.00005
300 1.000569
1000 1.004883
3000 1.039845
10000 1.300718
END
# "Published"
$panel1_series4 << END
10000 1.351592
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label either("Table statistics: scan against hash (count assumed)", "\134bfseries Table statistics: scan against hash (count assumed)") at screen 0.0807, 0.9655 font bold
    set label "Hash" at screen 0.1363, 0.9139
    set label "Published" at screen 0.2313, 0.9139
    set label "Extrapolated" at screen 0.3700, 0.9139
    set label "Partitions" at screen 0.5293, 0.0800 center
    set label either("The gain is an input: the partition count is assumed.", "\134scriptsize The gain is an input: the partition count is assumed.") at screen 0.0807, 0.0303 font small tc rgb "#333333"
    set label "Speed-up over Scan" at screen 0.0164, 0.5161 center rotate by 90
    set arrow from screen 0.0807, 0.9139 to screen 0.1289, 0.9139 nohead lc rgb colour(1) dt dash(1) lw 1.30
    set label "" at screen 0.1048, 0.9139 front point pt marker(1) ps dot(4.6) lc rgb colour(1)
    set label "" at screen 0.2132, 0.9139 front point pt open_marker(1) ps dot(10.0) lc rgb colour(1) lw 0.90
    set label "" at screen 0.3538, 0.9139 front point pt open_marker(1) ps dot(4.6) lc rgb colour(1) lw 0.90
    set margins at screen 0.0807, at screen 0.9778, at screen 0.1601, at screen 0.8721
    unset logscale x; set xrange [0.691830971:14454.3977]; set logscale x
    set xtics ("1" (1), "3" (3), "10" (10), "30" (30), "100" (100), "300" (300), "1k" (1000), "3k" (3000), "10k" (10000))
    unset logscale y; set yrange [0.979761005:1.41795802]
    set ytics ("1" (1), "1.1" (1.1), "1.2" (1.2), "1.3" (1.3), "1.4" (1.4))
    plot NaN, \
      $panel1_series2 using 1:3:4 with filledcurves fc rgb colour(1), \
      1 with lines lc rgb "#666666" lw 0.6, \
      $panel1_series2 using 1:2 with lines lc rgb colour(1) dt dash(1) lw 1.30, \
      $panel1_series2 using 1:2 with points pt marker(1) ps dot(4.6) lc rgb colour(1), \
      $panel1_series3 using 1:2 with points pt marker(1) ps dot(4.6) lc rgb "white", \
      $panel1_series3 using 1:2 with points pt open_marker(1) ps dot(4.6) lc rgb colour(1) lw 0.90, \
      $panel1_series4 using 1:2 with points pt open_marker(1) ps dot(10.0) lc rgb colour(1) lw 0.90
    unset label; unset arrow; unset object; unset colorbox
    unset multiplot
  }
  unset output
}
