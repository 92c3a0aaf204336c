# Made by partsim. To draw it again: gnuplot local-locks-tps.gp
reset session
name = "local-locks-tps"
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
# "local_locks = hash_scan"
$panel1_series1 << END
1 23089.09 19316.5 25498.62
4 23088.67 19316.15 25498.15
16 23086.32 19314.18 25495.56
64 23045.97 19280.25 25451.16
256 22885.03 19144.89 25274.03
1024 21889.03 18304.71 24180.27
4096 18116.56 15153.89 20012.98
8192 14897.38 3487.966 24215.63
END
# "published"
$panel1_series2 << END
4096 18111
END
# "local_locks = list"
$panel1_series3 << END
1 23099.82 19325.55 25510.41
4 23099.4 19325.2 25509.95
16 23097.72 19323.8 25508.09
64 23089.46 19316.92 25498.93
256 23055.64 19288.74 25461.5
1024 22520.34 18836.83 24874.23
4096 19981.75 16729.09 22060.75
8192 17630.65 4137.29 28605.48
END
# "published"
$panel1_series4 << END
4096 20268
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label either("Local locks: hash scan against list", "\134bfseries Local locks: hash scan against list") at screen 0.0857, 0.9664 font bold
    set label either("local_locks = hash_scan", "local\134_locks = hash\134_scan") at screen 0.1422, 0.9182
    set label either("local_locks = list", "local\134_locks = list") at screen 0.4563, 0.9182
    set label "published" at screen 0.6683, 0.9182
    set label "Transactions per second" at screen 0.0164, 0.5331 center rotate by 90
    set label "Partitions" at screen 0.5318, 0.1089 center
    set label either("Bands: where a real server should land nine times in ten. 2 of 16 points are extrapolated beyond the validated", "\134scriptsize Bands: where a real server should land nine times in ten. 2 of 16 points are extrapolated beyond the validated") at screen 0.0857, 0.0605 font small tc rgb "#555555"
    set label either("range.", "\134scriptsize range.") at screen 0.0857, 0.0292 font small tc rgb "#555555"
    set arrow from screen 0.0857, 0.9182 to screen 0.1339, 0.9182 nohead lc rgb colour(0) dt dash(0) lw 1.40
    set label "" at screen 0.1098, 0.9182 front point pt marker(0) ps dot(4.0) lc rgb colour(0)
    set arrow from screen 0.3998, 0.9182 to screen 0.4480, 0.9182 nohead lc rgb colour(1) dt dash(1) lw 1.40
    set label "" at screen 0.4239, 0.9182 front point pt marker(1) ps dot(4.0) lc rgb colour(1)
    set label "" at screen 0.6507, 0.9182 front point pt open_marker(0) ps dot(8.5) lc rgb colour(3) lw 0.90
    set margins at screen 0.0857, at screen 0.9778, at screen 0.1867, at screen 0.8795
    unset logscale x; set xrange [0.697371833:11746.9614]; set logscale x
    set xtics ("1" (1), "" (2) 1, "4" (4), "" (8) 1, "16" (16), "" (32) 1, "64" (64), "" (128) 1, "256" (256), "" (512) 1, "1,024" (1024), "" (2048) 1, "4,096" (4096), "" (8192) 1)
    unset logscale y; set yrange [0:30035.7514]
    set ytics ("0" (0), "5k" (5000), "10k" (10000), "15k" (15000), "20k" (20000), "25k" (25000), "30k" (30000))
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
