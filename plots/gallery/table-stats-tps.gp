# Made by partsim. To draw it again: gnuplot table-stats-tps.gp
reset session
name = "table-stats-tps"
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
# "table_stats = scan"
$panel1_series1 << END
1 26947.42 18361.9 35838.48
3 23140.07 15761.9 30786.23
10 15514.49 10560.02 20656.21
30 7581.055 5157.888 10097.9
100 2326.202 593.0245 3545.355
300 736.8675 187.8496 1123.06
1000 117.4856 29.29846 181.9071
3000 33.58237 8.439455 51.70702
10000 6.042005 1.538865 9.214609
END
# "published"
$panel1_series2 << END
10000 6.061
END
# "table_stats = hash"
$panel1_series3 << END
1 26947.42 18361.9 35838.48
3 23140.04 15761.88 30786.19
10 15514.48 10560.01 20656.19
30 7580.529 5157.606 10097.05
100 2326.445 593.0602 3545.836
300 737.2808 187.9405 1123.75
1000 118.072 29.43837 182.844
3000 34.94527 8.76531 53.87936
10000 7.869576 1.997366 12.03141
END
# "published"
$panel1_series4 << END
10000 8.192
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label either("Table statistics: scan against hash", "\134bfseries Table statistics: scan against hash") at screen 0.0857, 0.9654 font bold
    set label either("table_stats = scan", "table\134_stats = scan") at screen 0.1422, 0.9157
    set label either("table_stats = hash", "table\134_stats = hash") at screen 0.3939, 0.9157
    set label "published" at screen 0.6159, 0.9157
    set label "Transactions per second" at screen 0.0164, 0.5186 center rotate by 90
    set label "Partitions" at screen 0.5318, 0.0812 center
    set label either("Bands: where a real server should land nine times in ten. Extrapolated beyond the validated range.", "\134scriptsize Bands: where a real server should land nine times in ten. Extrapolated beyond the validated range.") at screen 0.0857, 0.0314 font small tc rgb "#555555"
    set arrow from screen 0.0857, 0.9157 to screen 0.1339, 0.9157 nohead lc rgb colour(0) dt dash(0) lw 1.40
    set label "" at screen 0.1098, 0.9157 front point pt marker(0) ps dot(4.0) lc rgb colour(0)
    set arrow from screen 0.3374, 0.9157 to screen 0.3856, 0.9157 nohead lc rgb colour(1) dt dash(1) lw 1.40
    set label "" at screen 0.3615, 0.9157 front point pt marker(1) ps dot(4.0) lc rgb colour(1)
    set label "" at screen 0.5983, 0.9157 front point pt open_marker(0) ps dot(8.5) lc rgb colour(3) lw 0.90
    set margins at screen 0.0857, at screen 0.9778, at screen 0.1615, at screen 0.8758
    unset logscale x; set xrange [0.691830971:14454.3977]; set logscale x
    set xtics ("" (0.7) 1, "" (0.8) 1, "" (0.9) 1, "1" (1), "" (2) 1, "" (3) 1, "" (4) 1, "" (5) 1, "" (6) 1, "" (7) 1, "" (8) 1, "" (9) 1, "10" (10), "" (20) 1, "" (30) 1, "" (40) 1, "" (50) 1, "" (60) 1, "" (70) 1, "" (80) 1, "" (90) 1, "100" (100), "" (200) 1, "" (300) 1, "" (400) 1, "" (500) 1, "" (600) 1, "" (700) 1, "" (800) 1, "" (900) 1, "1k" (1000), "" (2000) 1, "" (3000) 1, "" (4000) 1, "" (5000) 1, "" (6000) 1, "" (7000) 1, "" (8000) 1, "" (9000) 1, "10k" (10000))
    unset logscale y; set yrange [1.02923479:53584.0531]; set logscale y
    set ytics ("" (2) 1, "" (3) 1, "" (4) 1, "" (5) 1, "" (6) 1, "" (7) 1, "" (8) 1, "" (9) 1, "10" (10), "" (20) 1, "" (30) 1, "" (40) 1, "" (50) 1, "" (60) 1, "" (70) 1, "" (80) 1, "" (90) 1, "100" (100), "" (200) 1, "" (300) 1, "" (400) 1, "" (500) 1, "" (600) 1, "" (700) 1, "" (800) 1, "" (900) 1, "1k" (1000), "" (2000) 1, "" (3000) 1, "" (4000) 1, "" (5000) 1, "" (6000) 1, "" (7000) 1, "" (8000) 1, "" (9000) 1, "10k" (10000), "" (20000) 1, "" (30000) 1, "" (40000) 1, "" (50000) 1)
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
