# Made by partsim. To draw it again: gnuplot tuple-routing-tps.gp
reset session
name = "tuple-routing-tps"
formats = "svg"  # svg, pdf, png and tex can be added here
width = 540.0; height = 332.0; font_size = 10.0; pixels = 2.0000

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
# "tuple_routing = lock_all"
$panel1_series1 << END
1 14857.32 12395.9 16436.53
3 14618.45 12195.53 16173.2
10 13837.55 11540.79 15312.04
30 11806.91 9840.256 13070.94
100 7668.464 6382.713 8496.681
300 3762.39 2566.582 5061.538
1000 1285.434 874.9098 1733.471
3000 406.7167 276.6693 548.8144
10000 95.88347 62.33661 134.1978
END
# "plain table"
$panel1_series2 << END
0 16198.59
END
# "published"
$panel1_series3 << END
10000 95.84
END
# "tuple_routing = lazy"
$panel1_series4 << END
1 14934.72 12460.81 16521.88
3 14934.7 12460.79 16521.85
10 14933.91 12460.13 16520.99
30 14933.31 12459.63 16520.33
100 14931.73 12458.31 16518.59
300 14928.89 12455.92 16515.45
1000 14919.46 12448.01 16505.05
3000 14894.21 12426.84 16477.21
10000 14807.04 9728.332 20480.13
END
# "published"
$panel1_series6 << END
10000 17730
0.6918379 19122
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label either("Tuple routing: lock all against lazy", "\134bfseries Tuple routing: lock all against lazy") at screen 0.0857, 0.9664 font bold
    set label either("tuple_routing = lock_all", "tuple\134_routing = lock\134_all") at screen 0.1422, 0.9182
    set label either("tuple_routing = lazy", "tuple\134_routing = lazy") at screen 0.4428, 0.9182
    set label "plain table" at screen 0.7074, 0.9182
    set label "published" at screen 0.8541, 0.9182
    set label "Transactions per second" at screen 0.0164, 0.5331 center rotate by 90
    set label "Partitions" at screen 0.5318, 0.1089 center
    set label either("Bands: where a real server should land nine times in ten. 2 of 20 points are extrapolated beyond the validated", "\134scriptsize Bands: where a real server should land nine times in ten. 2 of 20 points are extrapolated beyond the validated") at screen 0.0857, 0.0605 font small tc rgb "#555555"
    set label either("range.", "\134scriptsize range.") at screen 0.0857, 0.0292 font small tc rgb "#555555"
    set arrow from screen 0.0857, 0.9182 to screen 0.1339, 0.9182 nohead lc rgb colour(0) dt dash(0) lw 1.40
    set label "" at screen 0.1098, 0.9182 front point pt marker(0) ps dot(4.0) lc rgb colour(0)
    set arrow from screen 0.3863, 0.9182 to screen 0.4344, 0.9182 nohead lc rgb colour(1) dt dash(1) lw 1.40
    set label "" at screen 0.4104, 0.9182 front point pt marker(1) ps dot(4.0) lc rgb colour(1)
    set arrow from screen 0.6509, 0.9182 to screen 0.6991, 0.9182 nohead lc rgb colour(7) dt 3 lw 0.90
    set label "" at screen 0.8365, 0.9182 front point pt open_marker(0) ps dot(8.5) lc rgb colour(3) lw 0.90
    set margins at screen 0.0857, at screen 0.9778, at screen 0.1867, at screen 0.8795
    unset logscale x; set xrange [0.691830971:14454.3977]; set logscale x
    set xtics ("" (0.7) 1, "" (0.8) 1, "" (0.9) 1, "1" (1), "" (2) 1, "" (3) 1, "" (4) 1, "" (5) 1, "" (6) 1, "" (7) 1, "" (8) 1, "" (9) 1, "10" (10), "" (20) 1, "" (30) 1, "" (40) 1, "" (50) 1, "" (60) 1, "" (70) 1, "" (80) 1, "" (90) 1, "100" (100), "" (200) 1, "" (300) 1, "" (400) 1, "" (500) 1, "" (600) 1, "" (700) 1, "" (800) 1, "" (900) 1, "1k" (1000), "" (2000) 1, "" (3000) 1, "" (4000) 1, "" (5000) 1, "" (6000) 1, "" (7000) 1, "" (8000) 1, "" (9000) 1, "10k" (10000))
    unset logscale y; set yrange [49.4401294:25822.3775]; set logscale y
    set ytics ("" (50) 1, "" (60) 1, "" (70) 1, "" (80) 1, "" (90) 1, "100" (100), "" (200) 1, "" (300) 1, "" (400) 1, "" (500) 1, "" (600) 1, "" (700) 1, "" (800) 1, "" (900) 1, "1k" (1000), "" (2000) 1, "" (3000) 1, "" (4000) 1, "" (5000) 1, "" (6000) 1, "" (7000) 1, "" (8000) 1, "" (9000) 1, "10k" (10000), "" (20000) 1)
    plot NaN, \
      $panel1_series1 using 1:3:4 with filledcurves fc rgb colour(0), \
      $panel1_series4 using 1:3:4 with filledcurves fc rgb colour(1), \
      $panel1_series1 using 1:2 with lines lc rgb colour(0) dt dash(0) lw 1.40, \
      $panel1_series1 using 1:2 with points pt marker(0) ps dot(4.0) lc rgb colour(0), \
      1.619859e+04 with lines lc rgb colour(7) dt 3 lw 0.90, \
      $panel1_series3 using 1:2 with points pt open_marker(0) ps dot(8.5) lc rgb colour(0) lw 0.90, \
      $panel1_series4 using 1:2 with lines lc rgb colour(1) dt dash(1) lw 1.40, \
      $panel1_series4 using 1:2 with points pt marker(1) ps dot(4.0) lc rgb colour(1), \
      $panel1_series6 using 1:2 with points pt open_marker(1) ps dot(8.5) lc rgb colour(1) lw 0.90
    unset label; unset arrow; unset object; unset colorbox
    unset multiplot
  }
  unset output
}
