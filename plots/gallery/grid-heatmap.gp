# Made by partsim. To draw it again: gnuplot grid-heatmap.gp
reset session
name = "grid-heatmap"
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
$panel1_series1 << END
0 0 21696.26 0x000000 "22k"
0 1 74499.49 0x000000 "74k"
0 2 287269 0x000000 "290k"
0 3 570923.4 0x000000 "570k"
0 4 578555.9 0x000000 "580k"
0 5 554759.2 0x000000 "550k"
1 0 16806.48 0x000000 "17k"
1 1 57198.41 0x000000 "57k"
1 2 219513.1 0x000000 "220k"
1 3 429552.4 0x000000 "430k"
1 4 436725.9 0x000000 "440k"
1 5 412605.2 0x000000 "410k"
2 0 10830.2 0xFFFFFF "11k"
2 1 34175.56 0x000000 "34k"
2 2 121754.8 0x000000 "120k"
2 3 196245.1 0x000000 "200k"
2 4 199819.3 0x000000 "200k"
2 5 197871.5 0x000000 "200k"
3 0 6271.347 0xFFFFFF "6.3k"
3 1 18750.69 0x000000 "19k"
3 2 62960.65 0x000000 "63k"
3 3 95859.92 0x000000 "96k"
3 4 101724.4 0x000000 "100k"
3 5 97884.45 0x000000 "98k"
4 0 3390.642 0xFFFFFF "3.4k"
4 1 9840.153 0xFFFFFF "9.8k"
4 2 31683.96 0x000000 "32k"
4 3 47919.45 0x000000 "48k"
4 4 50638.82 0x000000 "51k"
4 5 41504.23 0x000000 "42k"
5 0 1756.433 0xFFFFFF "1.8k"
5 1 5006.831 0xFFFFFF "5k"
5 2 14717.87 0xFFFFFF "15k"
5 3 21497.18 0x000000 "21k"
5 4 21128.89 0x000000 "21k"
5 5 19075.41 0x000000 "19k"
6 0 861.0436 0xFFFFFF "860"
6 1 2442.609 0xFFFFFF "2.4k"
6 2 6132.008 0xFFFFFF "6.1k"
6 3 9289.483 0xFFFFFF "9.3k"
6 4 9626.858 0xFFFFFF "9.6k"
6 5 9230.965 0xFFFFFF "9.2k"
7 0 193.7528 0xFFFFFF "190"
7 1 633.9559 0xFFFFFF "630"
7 2 2292.958 0xFFFFFF "2.3k"
7 3 4245.132 0xFFFFFF "4.2k"
7 4 4145.408 0xFFFFFF "4.1k"
7 5 4051.258 0xFFFFFF "4.1k"
END
# "p99_ms<=5 holds inside the line"
$panel1_series2 << END
-0.5 -0.5
-0.5 0.5

-0.5 -0.5
0.5 -0.5

0.5 -0.5
1.5 -0.5

1.5 -0.5
2.5 -0.5

2.5 -0.5
3.5 -0.5

3.5 -0.5
4.5 -0.5

4.5 -0.5
5.5 -0.5

5.5 -0.5
6.5 -0.5

6.5 -0.5
6.5 0.5

-0.5 0.5
-0.5 1.5

6.5 0.5
6.5 1.5

-0.5 1.5
-0.5 2.5

6.5 1.5
6.5 2.5

-0.5 2.5
-0.5 3.5

6.5 2.5
6.5 3.5

-0.5 3.5
-0.5 4.5

5.5 3.5
5.5 4.5

5.5 3.5
6.5 3.5

-0.5 4.5
-0.5 5.5

4.5 4.5
4.5 5.5

4.5 4.5
5.5 4.5

-0.5 5.5
0.5 5.5

0.5 5.5
1.5 5.5

1.5 5.5
2.5 5.5

2.5 5.5
3.5 5.5

3.5 5.5
4.5 5.5

END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label either("A lookup that cannot prune, on 32 CPUs", "\134bfseries A lookup that cannot prune, on 32 CPUs") at screen 0.0857, 0.9654 font bold
    set label either("p99_ms<=5 holds inside the line", "p99\134_ms\134textless{}=5 holds inside the line") at screen 0.1126, 0.9157
    set label "Clients" at screen 0.0164, 0.5186 center rotate by 90
    set label "Partitions" at screen 0.4720, 0.0812 center
    set label either("40 of 48 points are extrapolated beyond the validated range.", "\134scriptsize 40 of 48 points are extrapolated beyond the validated range.") at screen 0.0857, 0.0314 font small tc rgb "#555555"
    set label "Transactions per second" at screen 0.9799, 0.5186 center rotate by 90
    set object rectangle from screen 0.0857, 0.9276 to screen 0.1043, 0.9037 fc rgb fill(1) fs empty border lc rgb "#222222" lw 1.6
    unset logscale cb; set cbrange [193.752818:578555.947]; set logscale cb
    set cbtics ("" (200) 1, "" (300) 1, "" (400) 1, "" (500) 1, "" (600) 1, "" (700) 1, "" (800) 1, "" (900) 1, "1k" (1000), "" (2000) 1, "" (3000) 1, "" (4000) 1, "" (5000) 1, "" (6000) 1, "" (7000) 1, "" (8000) 1, "" (9000) 1, "10k" (10000), "" (20000) 1, "" (30000) 1, "" (40000) 1, "" (50000) 1, "" (60000) 1, "" (70000) 1, "" (80000) 1, "" (90000) 1, "100k" (100000), "" (200000) 1, "" (300000) 1, "" (400000) 1, "" (500000) 1)
    unset grid; set style fill solid 1; set cbtics offset -0.4, 0
    set colorbox user origin screen 0.8769, 0.1615 size screen 0.0185, 0.7143 noborder
    set margins at screen 0.0857, at screen 0.8583, at screen 0.1615, at screen 0.8758
    unset logscale x; set xrange [-0.5:7.5]
    set xtics ("4" (0), "8" (1), "16" (2), "32" (3), "64" (4), "128" (5), "256" (6), "512" (7))
    unset logscale y; set yrange [-0.5:5.5]
    set ytics ("1" (0), "4" (1), "16" (2), "32" (3), "64" (4), "128" (5))
    plot NaN, \
      $panel1_series1 using 1:2:(0.5):(0.5):3 with boxxyerror lc palette z fs solid 1 border, \
      $panel1_series1 using 1:2:(strcol(5)):4 with labels font "Helvetica,8.5" offset 0, 0 tc rgb variable, \
      $panel1_series2 using 1:2 with lines lc rgb "white" lw 4.00, \
      $panel1_series2 using 1:2 with lines lc rgb "black" lw 1.80
    unset label; unset arrow; unset object; unset colorbox
    unset multiplot
  }
  unset output
}
