# Made by partsim. To draw it again: gnuplot versions-speedup.gp
reset session
name = "versions-speedup"
formats = "svg"  # svg, pdf, png and tex can be added here
width = 240.0; height = 177.0; font_size = 8.0; pixels = 4.1667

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
# "PostgreSQL 11"
$panel1_series2 << END
1 1.037638 1.03715 1.038126
4 1.10348 1.102586 1.104374
16 1.252477 1.250845 1.25411
64 1.494517 1.490488 1.498546
256 1.53045 1.530435 1.530465
1024 1.190165 1.190158 1.190172
4096 1.198337 1.198293 1.19838
END
# "PostgreSQL 12"
$panel1_series3 << END
1 1.046276 1.045784 1.046767
4 1.276105 1.27461 1.277601
16 2.206576 2.200046 2.213106
64 6.718066 6.679014 6.757119
256 24.54293 24.39983 24.68602
1024 184.3402 183.3055 185.3748
4096 586.5159 583.5124 589.5194
END
# "PostgreSQL 18"
$panel1_series4 << END
1 1.020701 1.020218 1.021184
4 1.245071 1.243604 1.246538
16 2.153897 2.147525 2.160269
64 6.568523 6.530357 6.60669
256 24.14522 24.00352 24.28692
1024 185.0805 183.9911 186.1698
4096 620.5803 617.2488 623.9119
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label "PostgreSQL 11" at screen 0.1117, 0.9555
    set label "PostgreSQL 12" at screen 0.5017, 0.9555
    set label "PostgreSQL 18" at screen 0.1117, 0.8981
    set label "Speed-up over PostgreSQL 10" at screen 0.0295, 0.5010 center rotate by 90
    set label "Partitions" at screen 0.5572, 0.0452 center
    set arrow from screen 0.0100, 0.9555 to screen 0.0967, 0.9555 nohead lc rgb colour(1) dt dash(1) lw 1.12
    set label "" at screen 0.0533, 0.9555 front point pt marker(1) ps dot(3.2) lc rgb colour(1)
    set arrow from screen 0.4000, 0.9555 to screen 0.4867, 0.9555 nohead lc rgb colour(2) dt dash(2) lw 1.12
    set label "" at screen 0.4433, 0.9555 front point pt marker(2) ps dot(3.2) lc rgb colour(2)
    set arrow from screen 0.0100, 0.8981 to screen 0.0967, 0.8981 nohead lc rgb colour(3) dt dash(3) lw 1.12
    set label "" at screen 0.0533, 0.8981 front point pt marker(3) ps dot(3.2) lc rgb colour(3)
    set margins at screen 0.1543, at screen 0.9600, at screen 0.1620, at screen 0.8400
    unset logscale x; set xrange [0.716977624:5712.87006]; set logscale x
    set xtics ("1" (1), "" (2) 1, "4" (4), "" (8) 1, "16" (16), "" (32) 1, "64" (64), "" (128) 1, "256" (256), "" (512) 1, "1,024" (1024), "" (2048) 1, "4,096" (4096))
    unset logscale y; set yrange [0.773027724:807.101552]; set logscale y
    set ytics ("" (0.8) 1, "" (0.9) 1, "1" (1), "" (2) 1, "" (3) 1, "" (4) 1, "" (5) 1, "" (6) 1, "" (7) 1, "" (8) 1, "" (9) 1, "10" (10), "" (20) 1, "" (30) 1, "" (40) 1, "" (50) 1, "" (60) 1, "" (70) 1, "" (80) 1, "" (90) 1, "100" (100), "" (200) 1, "" (300) 1, "" (400) 1, "" (500) 1, "" (600) 1, "" (700) 1, "" (800) 1)
    plot NaN, \
      $panel1_series2 using 1:3:4 with filledcurves fc rgb colour(1), \
      $panel1_series3 using 1:3:4 with filledcurves fc rgb colour(2), \
      $panel1_series4 using 1:3:4 with filledcurves fc rgb colour(3), \
      1 with lines lc rgb "#666666" lw 0.6, \
      $panel1_series2 using 1:2 with lines lc rgb colour(1) dt dash(1) lw 1.12, \
      $panel1_series2 using 1:2 with points pt marker(1) ps dot(3.2) lc rgb colour(1), \
      $panel1_series3 using 1:2 with lines lc rgb colour(2) dt dash(2) lw 1.12, \
      $panel1_series3 using 1:2 with points pt marker(2) ps dot(3.2) lc rgb colour(2), \
      $panel1_series4 using 1:2 with lines lc rgb colour(3) dt dash(3) lw 1.12, \
      $panel1_series4 using 1:2 with points pt marker(3) ps dot(3.2) lc rgb colour(3)
    unset label; unset arrow; unset object; unset colorbox
    unset multiplot
  }
  unset output
}
