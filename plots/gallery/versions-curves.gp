# Made by partsim. To draw it again: gnuplot versions-curves.gp
reset session
name = "versions-curves"
formats = "svg"  # svg, pdf, png and tex can be added here
width = 240.0; height = 188.0; font_size = 8.0; pixels = 4.1667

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
# "PostgreSQL 10"
$panel1_series1 << END
1 10888.48 9072.251 12056.4
4 8912.324 7421.514 9871.888
16 5129.083 4265.433 5686.232
64 1658.103 382.4816 2728.931
256 434.7773 100.1027 716.6998
1024 48.55409 11.1724 80.07809
4096 11.35284 2.612192 18.72447
END
# "plain table"
$panel1_series2 << END
0 13594.46
END
# "PostgreSQL 11"
$panel1_series3 << END
1 11298.3 9414.869 12509.18
4 9834.574 8191.881 10891.39
16 6424.06 5344.757 7119.773
64 2478.063 572.5503 4073.017
256 665.4049 153.2566 1096.545
1024 57.78739 13.2972 95.30494
4096 13.60453 3.130276 22.43827
END
# "PostgreSQL 12"
$panel1_series5 << END
1 11392.35 9493.544 12613.05
4 11373.07 9477.411 12591.75
16 11317.71 9431.106 12530.62
64 11139.25 9281.859 12333.48
256 10670.71 8890.44 11815.57
1024 8950.468 7453.367 9914.052
4096 6658.623 5540.3 7379.393
END
# "PostgreSQL 18"
$panel1_series7 << END
1 11113.88 9260.639 12305.47
4 11096.47 9246.078 12286.24
16 11047.52 9205.133 12232.17
64 10891.29 9074.605 12059.49
256 10497.79 8745.895 11624.52
1024 8986.414 7483.401 9953.776
4096 7045.352 5862.97 7807.229
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label "PostgreSQL 10" at screen 0.1117, 0.9581
    set label "PostgreSQL 11" at screen 0.5017, 0.9581
    set label "PostgreSQL 12" at screen 0.1117, 0.9040
    set label "PostgreSQL 18" at screen 0.5017, 0.9040
    set label "plain table" at screen 0.1117, 0.8500
    set label "Transactions per second" at screen 0.0295, 0.4762 center rotate by 90
    set label "Partitions" at screen 0.5572, 0.0470 center
    set arrow from screen 0.0100, 0.9581 to screen 0.0967, 0.9581 nohead lc rgb colour(0) dt dash(0) lw 1.12
    set label "" at screen 0.0533, 0.9581 front point pt marker(0) ps dot(3.2) lc rgb colour(0)
    set arrow from screen 0.4000, 0.9581 to screen 0.4867, 0.9581 nohead lc rgb colour(1) dt dash(1) lw 1.12
    set label "" at screen 0.4433, 0.9581 front point pt marker(1) ps dot(3.2) lc rgb colour(1)
    set arrow from screen 0.0100, 0.9040 to screen 0.0967, 0.9040 nohead lc rgb colour(2) dt dash(2) lw 1.12
    set label "" at screen 0.0533, 0.9040 front point pt marker(2) ps dot(3.2) lc rgb colour(2)
    set arrow from screen 0.4000, 0.9040 to screen 0.4867, 0.9040 nohead lc rgb colour(3) dt dash(3) lw 1.12
    set label "" at screen 0.4433, 0.9040 front point pt marker(3) ps dot(3.2) lc rgb colour(3)
    set arrow from screen 0.0100, 0.8500 to screen 0.0967, 0.8500 nohead lc rgb colour(7) dt 3 lw 0.72
    set margins at screen 0.1543, at screen 0.9600, at screen 0.1570, at screen 0.7953
    unset logscale x; set xrange [0.716977624:5712.87006]; set logscale x
    set xtics ("1" (1), "" (2) 1, "4" (4), "" (8) 1, "16" (16), "" (32) 1, "64" (64), "" (128) 1, "256" (256), "" (512) 1, "1,024" (1024), "" (2048) 1, "4,096" (4096))
    unset logscale y; set yrange [1.85502958:19143.2736]; set logscale y
    set ytics ("" (2) 1, "" (3) 1, "" (4) 1, "" (5) 1, "" (6) 1, "" (7) 1, "" (8) 1, "" (9) 1, "10" (10), "" (20) 1, "" (30) 1, "" (40) 1, "" (50) 1, "" (60) 1, "" (70) 1, "" (80) 1, "" (90) 1, "100" (100), "" (200) 1, "" (300) 1, "" (400) 1, "" (500) 1, "" (600) 1, "" (700) 1, "" (800) 1, "" (900) 1, "1k" (1000), "" (2000) 1, "" (3000) 1, "" (4000) 1, "" (5000) 1, "" (6000) 1, "" (7000) 1, "" (8000) 1, "" (9000) 1, "10k" (10000))
    plot NaN, \
      $panel1_series1 using 1:3:4 with filledcurves fc rgb colour(0), \
      $panel1_series3 using 1:3:4 with filledcurves fc rgb colour(1), \
      $panel1_series5 using 1:3:4 with filledcurves fc rgb colour(2), \
      $panel1_series7 using 1:3:4 with filledcurves fc rgb colour(3), \
      $panel1_series1 using 1:2 with lines lc rgb colour(0) dt dash(0) lw 1.12, \
      $panel1_series1 using 1:2 with points pt marker(0) ps dot(3.2) lc rgb colour(0), \
      1.359446e+04 with lines lc rgb colour(7) dt 3 lw 0.72, \
      $panel1_series3 using 1:2 with lines lc rgb colour(1) dt dash(1) lw 1.12, \
      $panel1_series3 using 1:2 with points pt marker(1) ps dot(3.2) lc rgb colour(1), \
      $panel1_series5 using 1:2 with lines lc rgb colour(2) dt dash(2) lw 1.12, \
      $panel1_series5 using 1:2 with points pt marker(2) ps dot(3.2) lc rgb colour(2), \
      $panel1_series7 using 1:2 with lines lc rgb colour(3) dt dash(3) lw 1.12, \
      $panel1_series7 using 1:2 with points pt marker(3) ps dot(3.2) lc rgb colour(3)
    unset label; unset arrow; unset object; unset colorbox
    unset multiplot
  }
  unset output
}
