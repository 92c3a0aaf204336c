# Made by partsim. To draw it again: gnuplot grid-heatmap.gp
# Command: "partsim run scenarios/gallery/grid.ini"
# Seed: 1
reset session
name = "grid-heatmap"
formats = "svg"  # svg, pdf, png and tex can be added here
width = 540.0; height = 307.0; font_size = 10.0; pixels = 2.0000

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
$panel1_series1 << END
0 0 21119.48 0x000000 "21k"
0 1 75060.48 0x000000 "75k"
0 2 291689.9 0x000000 "290k"
0 3 580516.3 0x000000 "580k"
0 4 572326.6 0x000000 "570k"
0 5 521789.6 0x000000 "520k"
1 0 16212.3 0x000000 "16k"
1 1 57148.42 0x000000 "57k"
1 2 221189.8 0x000000 "220k"
1 3 435794.2 0x000000 "440k"
1 4 433801.6 0x000000 "430k"
1 5 397141 0x000000 "400k"
2 0 10355.82 0xFFFFFF "10k"
2 1 33993.46 0x000000 "34k"
2 2 122589.2 0x000000 "120k"
2 3 205414.1 0x000000 "210k"
2 4 219830.5 0x000000 "220k"
2 5 217372.8 0x000000 "220k"
3 0 5978.337 0xFFFFFF "6k"
3 1 18640.86 0x000000 "19k"
3 2 63554.86 0x000000 "64k"
3 3 99587.15 0x000000 "100k"
3 4 108849.6 0x000000 "110k"
3 5 105420.5 0x000000 "110k"
4 0 3211.653 0xFFFFFF "3.2k"
4 1 9750.915 0xFFFFFF "9.8k"
4 2 32052.89 0x000000 "32k"
4 3 49696.09 0x000000 "50k"
4 4 55012.6 0x000000 "55k"
4 5 47726.02 0x000000 "48k"
5 0 1659.821 0xFFFFFF "1.7k"
5 1 4949.689 0xFFFFFF "4.9k"
5 2 15110.78 0x000000 "15k"
5 3 22894.04 0x000000 "23k"
5 4 24449.82 0x000000 "24k"
5 5 22709.92 0x000000 "23k"
6 0 88.60216 0xFFFFFF "89"
6 1 310.2162 0xFFFFFF "310"
6 2 1200.894 0xFFFFFF "1.2k"
6 3 2376.736 0xFFFFFF "2.4k"
6 4 2359.719 0xFFFFFF "2.4k"
6 5 2336.743 0xFFFFFF "2.3k"
7 0 82.80777 0xFFFFFF "83"
7 1 287.577 0xFFFFFF "290"
7 2 1099.147 0xFFFFFF "1.1k"
7 3 2146.251 0xFFFFFF "2.1k"
7 4 2126.985 0xFFFFFF "2.1k"
7 5 2106.031 0xFFFFFF "2.1k"
END
# "Extrapolated"
$panel1_series2 << END
-0.35 1.35
-0.35 2.35
-0.35 3.35
-0.35 4.35
-0.35 5.35
0.65 1.35
0.65 2.35
0.65 3.35
0.65 4.35
0.65 5.35
1.65 1.35
1.65 2.35
1.65 3.35
1.65 4.35
1.65 5.35
2.65 1.35
2.65 2.35
2.65 3.35
2.65 4.35
2.65 5.35
3.65 1.35
3.65 2.35
3.65 3.35
3.65 4.35
3.65 5.35
4.65 1.35
4.65 2.35
4.65 3.35
4.65 4.35
4.65 5.35
5.65 0.35
5.65 1.35
5.65 2.35
5.65 3.35
5.65 4.35
5.65 5.35
6.65 0.35
6.65 1.35
6.65 2.35
6.65 3.35
6.65 4.35
6.65 5.35
END
# "p99 latency (ms) ≤ 5"
$panel1_series3 << END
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
5.5 0.5

-0.5 0.5
-0.5 1.5

5.5 0.5
5.5 1.5

-0.5 1.5
-0.5 2.5

5.5 1.5
5.5 2.5

-0.5 2.5
-0.5 3.5

5.5 2.5
5.5 3.5

-0.5 3.5
-0.5 4.5

5.5 3.5
5.5 4.5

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
    set label either("A lookup that cannot prune, on 32 CPUs", "\134bfseries A lookup that cannot prune, on 32 CPUs") at screen 0.0857, 0.9637 font bold
    set label either("p99 latency (ms) ≤ 5", "p99 latency (ms) $\134le$ 5") at screen 0.1098, 0.9094
    set label "Extrapolated" at screen 0.3559, 0.9094
    set label "Partitions" at screen 0.4792, 0.0321 center
    set label "Clients" at screen 0.0164, 0.4909 center rotate by 90
    set label "Transactions per second" at screen 0.9831, 0.4909 center rotate by 90
    set object rectangle from screen 0.0857, 0.9218 to screen 0.1024, 0.8971 fc rgb fill(1) fs empty border lc rgb "#222222" lw 1.6
    set label "" at screen 0.3397, 0.9094 front point pt open_marker(0) ps dot(3.6) lc rgb colour(0) lw 0.90
    unset logscale cb; set cbrange [82.8077656:580516.285]; set logscale cb
    set cbtics ("" (90) 1, "100" (100), "" (200) 1, "" (300) 1, "" (400) 1, "" (500) 1, "" (600) 1, "" (700) 1, "" (800) 1, "" (900) 1, "1k" (1000), "" (2000) 1, "" (3000) 1, "" (4000) 1, "" (5000) 1, "" (6000) 1, "" (7000) 1, "" (8000) 1, "" (9000) 1, "10k" (10000), "" (20000) 1, "" (30000) 1, "" (40000) 1, "" (50000) 1, "" (60000) 1, "" (70000) 1, "" (80000) 1, "" (90000) 1, "100k" (100000), "" (200000) 1, "" (300000) 1, "" (400000) 1, "" (500000) 1)
    unset grid; set style fill solid 1; set cbtics offset -0.4, 0
    set colorbox user origin screen 0.8856, 0.1163 size screen 0.0167, 0.7492 noborder
    set margins at screen 0.0857, at screen 0.8726, at screen 0.1163, at screen 0.8655
    unset logscale x; set xrange [-0.5:7.5]
    set xtics ("4" (0), "8" (1), "16" (2), "32" (3), "64" (4), "128" (5), "256" (6), "512" (7))
    unset logscale y; set yrange [-0.5:5.5]
    set ytics ("1" (0), "4" (1), "16" (2), "32" (3), "64" (4), "128" (5))
    plot NaN, \
      $panel1_series1 using 1:2:(0.5):(0.5):3 with boxxyerror lc palette z fs solid 1 border, \
      $panel1_series1 using 1:2:(strcol(5)):4 with labels font "Helvetica,8.5" offset 0, 0 tc rgb variable, \
      $panel1_series2 using 1:2 with points pt marker(0) ps dot(3.6) lc rgb "white", \
      $panel1_series2 using 1:2 with points pt open_marker(0) ps dot(3.6) lc rgb colour(0) lw 0.90, \
      $panel1_series3 using 1:2 with lines lc rgb "white" lw 4.00, \
      $panel1_series3 using 1:2 with lines lc rgb "black" lw 1.80
    unset label; unset arrow; unset object; unset colorbox
    unset multiplot
  }
  unset output
}
