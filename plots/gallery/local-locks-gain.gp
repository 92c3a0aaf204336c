# Made by partsim. To draw it again: gnuplot local-locks-gain.gp
reset session
name = "local-locks-gain"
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
# "local_locks = list"
$panel1_series2 << END
1 1.000465 1.000465 1.000465
4 1.000465 1.000465 1.000465
16 1.000494 1.000494 1.000494
64 1.001887 1.001859 1.001915
256 1.007455 1.007341 1.00757
1024 1.028841 1.028257 1.029426
4096 1.102955 1.099887 1.106023
8192 1.183473 1.165112 1.201834
END
# "published"
$panel1_series3 << END
4096 1.119099
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label either("Local locks: hash scan against list", "\134bfseries Local locks: hash scan against list") at screen 0.0922, 0.9664 font bold
    set label either("local_locks = list", "local\134_locks = list") at screen 0.1487, 0.9182
    set label "published" at screen 0.3607, 0.9182
    set label either("Speed-up over local_locks = hash_scan", "Speed-up over local\134_locks = hash\134_scan") at screen 0.0164, 0.5331 center rotate by 90
    set label "Partitions" at screen 0.5350, 0.1089 center
    set label either("Bands: the 95% interval of the simulation's own noise, without the model's error. 2 of 16 points are", "\134scriptsize Bands: the 95\134% interval of the simulation's own noise, without the model's error. 2 of 16 points are") at screen 0.0922, 0.0605 font small tc rgb "#555555"
    set label either("extrapolated beyond the validated range.", "\134scriptsize extrapolated beyond the validated range.") at screen 0.0922, 0.0292 font small tc rgb "#555555"
    set arrow from screen 0.0922, 0.9182 to screen 0.1404, 0.9182 nohead lc rgb colour(1) dt dash(1) lw 1.40
    set label "" at screen 0.1163, 0.9182 front point pt marker(1) ps dot(4.0) lc rgb colour(1)
    set label "" at screen 0.3431, 0.9182 front point pt open_marker(1) ps dot(8.5) lc rgb colour(1) lw 0.90
    set margins at screen 0.0922, at screen 0.9778, at screen 0.1867, at screen 0.8795
    unset logscale x; set xrange [0.697371833:11746.9614]; set logscale x
    set xtics ("1" (1), "" (2) 1, "4" (4), "" (8) 1, "16" (16), "" (32) 1, "64" (64), "" (128) 1, "256" (256), "" (512) 1, "1,024" (1024), "" (2048) 1, "4,096" (4096), "" (8192) 1)
    unset logscale y; set yrange [0.98:1.22183423]
    set ytics ("1" (1), "1.05" (1.05), "1.1" (1.1), "1.15" (1.15), "1.2" (1.2))
    plot NaN, \
      $panel1_series2 using 1:3:4 with filledcurves fc rgb colour(1), \
      1 with lines lc rgb "#666666" lw 0.6, \
      $panel1_series2 using 1:2 with lines lc rgb colour(1) dt dash(1) lw 1.40, \
      $panel1_series2 using 1:2 with points pt marker(1) ps dot(4.0) lc rgb colour(1), \
      $panel1_series3 using 1:2 with points pt open_marker(1) ps dot(8.5) lc rgb colour(1) lw 0.90
    unset label; unset arrow; unset object; unset colorbox
    unset multiplot
  }
  unset output
}
