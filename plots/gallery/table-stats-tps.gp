# Made by partsim. To draw it again: gnuplot table-stats-tps.gp
# Command: "partsim run scenarios/experiments/table-stats.ini"
# Seed: 1
reset session
name = "table-stats-tps"
formats = "svg"  # svg, pdf, png and tex can be added here
width = 540.0; height = 395.0; font_size = 10.0; pixels = 2.0000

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
# "Scan"
$panel1_series1 << END
1 24445.36 16989.05 34506.95
3 21154.42 14669.01 29925.35
10 14400.02 9899.428 20534.27
30 7148.625 4857.761 10302.82
100 2219.297 1450.599 3340.676
300 668.3335 432.2866 1017.71
1000 113.6551 74.24608 171.8697
3000 33.20041 21.85702 49.75227
10000 6.069161 4.035042 8.99104
END
# "Extrapolated"
$panel1_series2 << END
1 24445.36
3 21154.42
10 14400.02
30 7148.625
100 2219.297
300 668.3335
1000 113.6551
3000 33.20041
10000 6.069161
END
# "Published"
$panel1_series3 << END
10000 6.061
END
# "Hash"
$panel1_series4 << END
1 24445.36 16989.05 34506.95
3 21154.4 14668.99 29925.31
10 14400.01 9899.421 20534.26
30 7148.404 4857.632 10302.44
100 2219.408 1450.66 3340.863
300 668.7138 432.4788 1018.432
1000 114.2101 74.55793 172.8331
3000 34.5233 22.61884 51.99355
10000 7.894269 5.142318 11.96273
END
# "Extrapolated"
$panel1_series5 << END
1 24445.36
3 21154.4
10 14400.01
30 7148.404
100 2219.408
300 668.7138
1000 114.2101
3000 34.5233
10000 7.894269
END
# "Published"
$panel1_series6 << END
10000 8.192
END
# "Scan"
$panel2_series1 << END
1 1
3 1
10 1
30 1
100 1
300 1
1000 1
3000 1
10000 1
END
# "Extrapolated"
$panel2_series2 << END
1 1
3 1
10 1
30 1
100 1
300 1
1000 1
3000 1
10000 1
END
# "Hash"
$panel2_series3 << END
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
$panel2_series4 << END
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
$panel2_series5 << END
10000 1.351592
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label either("Table statistics: scan against hash (count assumed)", "\134bfseries Table statistics: scan against hash (count assumed)") at screen 0.0857, 0.9718 font bold
    set label "Scan" at screen 0.1413, 0.9296
    set label "Hash" at screen 0.2631, 0.9296
    set label "Published" at screen 0.3794, 0.9296
    set label "Extrapolated" at screen 0.5357, 0.9296
    set label "Ratio" at screen 0.0164, 0.2540 center rotate by 90
    set label "Partitions" at screen 0.5318, 0.0648 center
    set label either("The gain is an input: the partition count is assumed.", "\134scriptsize The gain is an input: the partition count is assumed.") at screen 0.0857, 0.0242 font small tc rgb "#333333"
    set label "Transactions per second" at screen 0.0164, 0.6480 center rotate by 90
    set arrow from screen 0.0857, 0.9296 to screen 0.1339, 0.9296 nohead lc rgb colour(0) dt dash(0) lw 2.50
    set label "" at screen 0.1098, 0.9296 front point pt marker(0) ps dot(7.2) lc rgb colour(0)
    set arrow from screen 0.2076, 0.9296 to screen 0.2557, 0.9296 nohead lc rgb colour(1) dt dash(1) lw 1.30
    set label "" at screen 0.2317, 0.9296 front point pt marker(1) ps dot(4.6) lc rgb colour(1)
    set label "" at screen 0.3401, 0.9296 front point pt open_marker(0) ps dot(10.0) lc rgb colour(0) lw 0.90
    set label "" at screen 0.3614, 0.9296 front point pt open_marker(1) ps dot(10.0) lc rgb colour(1) lw 0.90
    set label "" at screen 0.5019, 0.9296 front point pt open_marker(0) ps dot(7.2) lc rgb colour(0) lw 0.90
    set label "" at screen 0.5195, 0.9296 front point pt open_marker(1) ps dot(4.6) lc rgb colour(1) lw 0.90
    set margins at screen 0.0857, at screen 0.9778, at screen 0.4005, at screen 0.8954
    unset logscale x; set xrange [0.691830971:14454.3977]; set logscale x
    set xtics ("" (1), "" (3), "" (10), "" (30), "" (100), "" (300), "" (1000), "" (3000), "" (10000))
    unset logscale y; set yrange [2.80909042:49566.5825]; set logscale y
    set ytics ("" (3) 1, "" (4) 1, "" (5) 1, "" (6) 1, "" (7) 1, "" (8) 1, "" (9) 1, "10" (10), "" (20) 1, "" (30) 1, "" (40) 1, "" (50) 1, "" (60) 1, "" (70) 1, "" (80) 1, "" (90) 1, "100" (100), "" (200) 1, "" (300) 1, "" (400) 1, "" (500) 1, "" (600) 1, "" (700) 1, "" (800) 1, "" (900) 1, "1k" (1000), "" (2000) 1, "" (3000) 1, "" (4000) 1, "" (5000) 1, "" (6000) 1, "" (7000) 1, "" (8000) 1, "" (9000) 1, "10k" (10000), "" (20000) 1, "" (30000) 1, "" (40000) 1)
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
    set margins at screen 0.0857, at screen 0.9778, at screen 0.1303, at screen 0.3777
    unset logscale x; set xrange [0.691830971:14454.3977]; set logscale x
    set xtics ("1" (1), "3" (3), "10" (10), "30" (30), "100" (100), "300" (300), "1k" (1000), "3k" (3000), "10k" (10000))
    unset logscale y; set yrange [0.979761005:1.41795802]
    set ytics ("1" (1), "1.1" (1.1), "1.2" (1.2), "1.3" (1.3), "1.4" (1.4))
    plot NaN, \
      $panel2_series3 using 1:3:4 with filledcurves fc rgb colour(1), \
      1 with lines lc rgb "#666666" lw 0.6, \
      $panel2_series1 using 1:2 with lines lc rgb colour(0) dt dash(0) lw 2.50, \
      $panel2_series1 using 1:2 with points pt marker(0) ps dot(7.2) lc rgb colour(0), \
      $panel2_series2 using 1:2 with points pt marker(0) ps dot(7.2) lc rgb "white", \
      $panel2_series2 using 1:2 with points pt open_marker(0) ps dot(7.2) lc rgb colour(0) lw 0.90, \
      $panel2_series3 using 1:2 with lines lc rgb colour(1) dt dash(1) lw 1.30, \
      $panel2_series3 using 1:2 with points pt marker(1) ps dot(4.6) lc rgb colour(1), \
      $panel2_series4 using 1:2 with points pt marker(1) ps dot(4.6) lc rgb "white", \
      $panel2_series4 using 1:2 with points pt open_marker(1) ps dot(4.6) lc rgb colour(1) lw 0.90, \
      $panel2_series5 using 1:2 with points pt open_marker(1) ps dot(10.0) lc rgb colour(1) lw 0.90
    unset multiplot
  }
  unset output
}
