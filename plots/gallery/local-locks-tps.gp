# Made by partsim. To draw it again: gnuplot local-locks-tps.gp
# Command: "partsim run scenarios/experiments/local-locks.ini"
# Seed: 1
reset session
name = "local-locks-tps"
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
# "Hash scan"
$panel1_series1 << END
1 23133.06 19225.7 27787.1
4 23132.65 19225.37 27786.59
16 23130.28 19223.52 27783.58
64 23085.81 19189.67 27725.85
256 22908.48 19052.71 27498.12
1024 21851.25 18194.63 26194.97
4096 18109.18 14930.96 21972.77
8192 14984.23 11802.81 19093.54
END
# "Extrapolated"
$panel1_series2 << END
8192 14984.23
END
# "Published"
$panel1_series3 << END
4096 18111
END
# "List"
$panel1_series4 << END
1 23145.25 19234.84 27803.12
4 23144.84 19234.52 27802.61
16 23143.24 19233.24 27800.61
64 23135.15 19226.78 27790.52
256 23102.36 19200.22 27749.94
1024 22636.17 18809.72 27191.69
4096 20537.93 17005.38 24842.72
8192 18174.84 14624.69 22742.33
END
# "Extrapolated"
$panel1_series5 << END
8192 18174.84
END
# "Published"
$panel1_series6 << END
4096 20268
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label either("Local locks: hash scan against list", "\134bfseries Local locks: hash scan against list") at screen 0.0857, 0.9655 font bold
    set label "Hash scan" at screen 0.1413, 0.9139
    set label "List" at screen 0.3156, 0.9139
    set label "Published" at screen 0.4219, 0.9139
    set label "Extrapolated" at screen 0.5781, 0.9139
    set label "Partitions" at screen 0.5318, 0.0800 center
    set label either("Bands: where a real server should land nine times in ten.", "\134scriptsize Bands: where a real server should land nine times in ten.") at screen 0.0857, 0.0303 font small tc rgb "#333333"
    set label "Transactions per second" at screen 0.0164, 0.5161 center rotate by 90
    set arrow from screen 0.0857, 0.9139 to screen 0.1339, 0.9139 nohead lc rgb colour(0) dt dash(0) lw 2.50
    set label "" at screen 0.1098, 0.9139 front point pt marker(0) ps dot(7.2) lc rgb colour(0)
    set arrow from screen 0.2600, 0.9139 to screen 0.3081, 0.9139 nohead lc rgb colour(1) dt dash(1) lw 1.30
    set label "" at screen 0.2841, 0.9139 front point pt marker(1) ps dot(4.6) lc rgb colour(1)
    set label "" at screen 0.3825, 0.9139 front point pt open_marker(0) ps dot(10.0) lc rgb colour(0) lw 0.90
    set label "" at screen 0.4038, 0.9139 front point pt open_marker(1) ps dot(10.0) lc rgb colour(1) lw 0.90
    set label "" at screen 0.5444, 0.9139 front point pt open_marker(0) ps dot(7.2) lc rgb colour(0) lw 0.90
    set label "" at screen 0.5619, 0.9139 front point pt open_marker(1) ps dot(4.6) lc rgb colour(1) lw 0.90
    set margins at screen 0.0857, at screen 0.9778, at screen 0.1601, at screen 0.8721
    unset logscale x; set xrange [0.697371833:11746.9614]; set logscale x
    set xtics ("1" (1), "4" (4), "16" (16), "64" (64), "256" (256), "1,024" (1024), "4,096" (4096), "8,192" (8192))
    unset logscale y; set yrange [0:29193.2754]
    set ytics ("0" (0), "5k" (5000), "10k" (10000), "15k" (15000), "20k" (20000), "25k" (25000))
    plot NaN, \
      $panel1_series1 using 1:3:4 with filledcurves fc rgb band_grey fs solid 1 noborder, \
      $panel1_series4 using 1:3:4 with filledcurves fc rgb band_grey fs solid 1 noborder, \
      $panel1_series1 using 1:3 with lines lc rgb colour(0) dt dash(0) lw 0.35, \
      $panel1_series1 using 1:4 with lines lc rgb colour(0) dt dash(0) lw 0.35, \
      $panel1_series4 using 1:3 with lines lc rgb colour(1) dt dash(1) lw 0.35, \
      $panel1_series4 using 1:4 with lines lc rgb colour(1) dt dash(1) lw 0.35, \
      $panel1_series1 using 1:2 with lines lc rgb colour(0) dt dash(0) lw 2.50, \
      $panel1_series1 using 1:2 with points pt marker(0) ps dot(7.2) lc rgb colour(0), \
      $panel1_series2 using 1:2 with points pt marker(0) ps dot(7.2) lc rgb "white", \
      $panel1_series2 using 1:2 with points pt open_marker(0) ps dot(7.2) lc rgb colour(0) lw 0.90, \
      $panel1_series3 using 1:2 with points pt open_marker(0) ps dot(10.0) lc rgb colour(0) lw 0.90, \
      $panel1_series4 using 1:2 with lines lc rgb colour(1) dt dash(1) lw 1.30, \
      $panel1_series4 using 1:2 with points pt marker(1) ps dot(4.6) lc rgb colour(1), \
      $panel1_series5 using 1:2 with points pt marker(1) ps dot(4.6) lc rgb "white", \
      $panel1_series5 using 1:2 with points pt open_marker(1) ps dot(4.6) lc rgb colour(1) lw 0.90, \
      $panel1_series6 using 1:2 with points pt open_marker(1) ps dot(10.0) lc rgb colour(1) lw 0.90
    unset label; unset arrow; unset object; unset colorbox
    unset multiplot
  }
  unset output
}
