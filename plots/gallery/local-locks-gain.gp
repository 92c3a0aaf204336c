# Made by partsim. To draw it again: gnuplot local-locks-gain.gp
# Command: "partsim run scenarios/experiments/local-locks.ini"
# Seed: 1
reset session
name = "local-locks-gain"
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
# "List"
$panel1_series2 << END
1 1.000527 1.000033 1.001021
4 1.000527 1.000033 1.001021
16 1.00056 1.00004 1.001081
64 1.002137 1.000506 1.00377
256 1.008463 1.001983 1.014986
1024 1.035921 1.011014 1.061437
4096 1.134117 1.045404 1.230137
8192 1.212931 1.061333 1.386169
END
# "Extrapolated"
$panel1_series3 << END
8192 1.212931
END
# "Published"
$panel1_series4 << END
4096 1.119099
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label either("Local locks: hash scan against list", "\134bfseries Local locks: hash scan against list") at screen 0.0807, 0.9655 font bold
    set label "List" at screen 0.1363, 0.9139
    set label "Published" at screen 0.2213, 0.9139
    set label "Extrapolated" at screen 0.3600, 0.9139
    set label "Partitions" at screen 0.5293, 0.0800 center
    set label either("Bands: where a real server should land nine times in ten.", "\134scriptsize Bands: where a real server should land nine times in ten.") at screen 0.0807, 0.0303 font small tc rgb "#333333"
    set label "Speed-up over Hash scan" at screen 0.0164, 0.5161 center rotate by 90
    set arrow from screen 0.0807, 0.9139 to screen 0.1289, 0.9139 nohead lc rgb colour(1) dt dash(1) lw 1.30
    set label "" at screen 0.1048, 0.9139 front point pt marker(1) ps dot(4.6) lc rgb colour(1)
    set label "" at screen 0.2032, 0.9139 front point pt open_marker(1) ps dot(10.0) lc rgb colour(1) lw 0.90
    set label "" at screen 0.3438, 0.9139 front point pt open_marker(1) ps dot(4.6) lc rgb colour(1) lw 0.90
    set margins at screen 0.0807, at screen 0.9778, at screen 0.1601, at screen 0.8721
    unset logscale x; set xrange [0.697371833:11746.9614]; set logscale x
    set xtics ("1" (1), "4" (4), "16" (16), "64" (64), "256" (256), "1,024" (1024), "4,096" (4096), "8,192" (8192))
    unset logscale y; set yrange [0.98:1.40616895]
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
