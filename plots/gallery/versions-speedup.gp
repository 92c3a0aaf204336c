# Made by partsim. To draw it again: gnuplot versions-speedup.gp
reset session
name = "versions-speedup"
formats = "svg"  # svg, pdf, png and tex can be added here
width = 240.0; height = 177.0; font_size = 8.0; pixels = 4.1667

# Style. Lines take Okabe and Ito's colours, which colour-blind readers can tell apart, and differ
# in dashes and markers too. Fills differ in lightness, so they stay distinct in grey.
set encoding utf8
colour(i) = word("#0072B2 #D55E00 #009E73 #000000 #CC79A7 #E69F00 #56B4E9 #777777", i % 8 + 1)
fill(i) = word("#0072B2 #E69F00 #882255 #9AD0F0 #009E73 #F5EE9E #26185F #FFFFFF", i % 8 + 1)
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
1 1.035669 1.035315 1.036024
4 1.099252 1.098004 1.1005
16 1.244825 1.243202 1.246448
64 1.492235 1.488211 1.496258
256 1.528779 1.528756 1.528803
1024 1.192635 1.192623 1.192647
4096 1.199087 1.199033 1.19914
END
# "PostgreSQL 12"
$panel1_series3 << END
1 1.045555 1.044956 1.046154
4 1.269937 1.268136 1.271738
16 2.176865 2.170419 2.183311
64 6.616501 6.578128 6.654873
256 24.13721 23.99674 24.27768
1024 179.6288 178.6257 180.6319
4096 570.4358 567.5277 573.3438
END
# "PostgreSQL 18"
$panel1_series4 << END
1 1.020822 1.020473 1.021172
4 1.240054 1.23838 1.241728
16 2.126614 2.120333 2.132894
64 6.474095 6.436537 6.511653
256 23.75851 23.61981 23.89721
1024 180.4341 179.3724 181.4958
4096 603.9623 600.8125 607.1122
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label "PostgreSQL 11" at screen 0.1117, 0.9555
    set label "PostgreSQL 12" at screen 0.4877, 0.9555
    set label "PostgreSQL 18" at screen 0.1117, 0.8981
    set label "Speed-up over PostgreSQL 10" at screen 0.0295, 0.5010 center rotate by 90
    set label "Partitions" at screen 0.5547, 0.0452 center
    set arrow from screen 0.0100, 0.9555 to screen 0.0967, 0.9555 nohead lc rgb colour(1) dt dash(1) lw 1.12
    set label "" at screen 0.0533, 0.9555 front point pt marker(1) ps dot(3.2) lc rgb colour(1)
    set arrow from screen 0.3860, 0.9555 to screen 0.4727, 0.9555 nohead lc rgb colour(2) dt dash(2) lw 1.12
    set label "" at screen 0.4293, 0.9555 front point pt marker(2) ps dot(3.2) lc rgb colour(2)
    set arrow from screen 0.0100, 0.8981 to screen 0.0967, 0.8981 nohead lc rgb colour(3) dt dash(3) lw 1.12
    set label "" at screen 0.0533, 0.8981 front point pt marker(3) ps dot(3.2) lc rgb colour(3)
    set margins at screen 0.1493, at screen 0.9600, at screen 0.1620, at screen 0.8400
    unset logscale x; set xrange [0.716977624:5712.87006]; set logscale x
    set xtics ("1" (1), "" (2) 1, "4" (4), "" (8) 1, "16" (16), "" (32) 1, "64" (64), "" (128) 1, "256" (256), "" (512) 1, "1,024" (1024), "" (2048) 1, "4,096" (4096))
    unset logscale y; set yrange [0.773872193:784.512212]; set logscale y
    set ytics ("" (0.8) 1, "" (0.9) 1, "1" (1), "" (2) 1, "" (3) 1, "" (4) 1, "" (5) 1, "" (6) 1, "" (7) 1, "" (8) 1, "" (9) 1, "10" (10), "" (20) 1, "" (30) 1, "" (40) 1, "" (50) 1, "" (60) 1, "" (70) 1, "" (80) 1, "" (90) 1, "100" (100), "" (200) 1, "" (300) 1, "" (400) 1, "" (500) 1, "" (600) 1, "" (700) 1)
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
