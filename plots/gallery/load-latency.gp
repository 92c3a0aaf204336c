# Made by partsim. To draw it again: gnuplot load-latency.gp
reset session
name = "load-latency"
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
# "rate = 1,000"
$panel1_series1 << END
0.0997287 100
0.114688 99.99497
0.12288 99.99497
0.131072 99.98994
0.147456 99.93463
0.16384 99.87932
0.180224 99.40165
0.196608 95.44449
0.212992 79.35438
0.229376 52.04143
0.24576 27.01629
0.262144 11.88154
0.294912 2.282784
0.32768 0.7793644
0.360448 0.5229284
0.393216 0.3268302
0.425984 0.2715205
0.458752 0.2463797
0.49152 0.2413516
0.524288 0.2413516
0.589824 0.2363234
1.048576 0.2363234
1.179648 0.2262671
2.097152 0.2262671
2.359296 0.2212389
2.62144 0.2111826
2.883584 0.1810137
3.145728 0.1357603
3.407872 0.07542237
3.670016 0.05028158
3.93216 0.0351971
4.194304 0.005028158
4.718592 0.001
END
# "rate = 4,000"
$panel1_series2 << END
0.0997287 100
0.114688 99.9975
0.12288 99.9925
0.131072 99.9825
0.147456 99.89497
0.16384 99.70992
0.180224 99.26231
0.196608 96.63287
0.212992 86.33141
0.229376 67.39144
0.24576 47.05485
0.262144 31.84336
0.294912 16.47432
0.32768 9.493742
0.360448 5.769014
0.393216 3.518424
0.425984 2.216832
0.458752 1.475387
0.49152 1.017767
0.524288 0.735193
0.589824 0.491379
0.65536 0.3851011
0.720896 0.3525926
0.786432 0.3375886
0.851968 0.3250853
0.917504 0.3175834
0.98304 0.316333
1.048576 0.3088311
1.179648 0.3063304
1.31072 0.2975781
1.441792 0.2925768
1.572864 0.2825742
1.703936 0.2800735
1.835008 0.2775729
1.96608 0.2750722
2.097152 0.2725716
2.359296 0.2600683
2.62144 0.2375624
2.883584 0.2163068
3.145728 0.1762963
3.407872 0.1300341
3.670016 0.09877593
3.93216 0.07126871
4.194304 0.05001313
4.718592 0.02000525
5.24288 0.006251641
5.767168 0.001
END
# "rate = 8,000"
$panel1_series3 << END
0.09260522 100
0.106496 99.99875
0.114688 99.99624
0.12288 99.98935
0.131072 99.97619
0.147456 99.91166
0.16384 99.78634
0.180224 99.53259
0.196608 98.3672
0.212992 94.18244
0.229376 85.98209
0.24576 76.22977
0.262144 67.37906
0.294912 54.24334
0.32768 44.59315
0.360448 36.65721
0.393216 30.14104
0.425984 24.89678
0.458752 20.54974
0.49152 17.04041
0.524288 14.15387
0.589824 9.76924
0.65536 6.89586
0.720896 4.990508
0.786432 3.741158
0.851968 2.892176
0.917504 2.334543
0.98304 1.902846
1.048576 1.603353
1.179648 1.228047
1.31072 1.001861
1.441792 0.8621392
1.572864 0.7882057
1.703936 0.7418407
1.835008 0.7036209
1.96608 0.676679
2.097152 0.6509903
2.359296 0.6071314
2.62144 0.5820693
2.883584 0.5507415
3.145728 0.5181607
3.407872 0.481194
3.670016 0.4436007
3.93216 0.3984888
4.194304 0.3483644
4.718592 0.2694185
5.24288 0.2080161
5.767168 0.1497466
6.291456 0.1071408
6.815744 0.07894588
7.340032 0.05325714
7.86432 0.03383395
8.388608 0.02506219
9.437184 0.01002487
10.48576 0.003132773
11.53434 0.001879664
12.58291 0.001
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label "rate = 1,000" at screen 0.1117, 0.9555
    set label "rate = 4,000" at screen 0.4497, 0.9555
    set label "rate = 8,000" at screen 0.1117, 0.8981
    set label either("Transactions that are slower (%)", "Transactions that are slower (\134%)") at screen 0.0295, 0.5010 center rotate by 90
    set label "Latency (ms)" at screen 0.5733, 0.0452 center
    set arrow from screen 0.0100, 0.9555 to screen 0.0967, 0.9555 nohead lc rgb colour(0) dt dash(0) lw 1.12
    set arrow from screen 0.3480, 0.9555 to screen 0.4347, 0.9555 nohead lc rgb colour(1) dt dash(1) lw 1.12
    set arrow from screen 0.0100, 0.8981 to screen 0.0967, 0.8981 nohead lc rgb colour(2) dt dash(2) lw 1.12
    set margins at screen 0.1867, at screen 0.9600, at screen 0.1620, at screen 0.8400
    unset logscale x; set xrange [0.0926052174:12.582912]; set logscale x
    set xtics ("0.1" (0.1), "0.2" (0.2), "" (0.3) 1, "" (0.4) 1, "0.5" (0.5), "" (0.6) 1, "" (0.7) 1, "" (0.8) 1, "" (0.9) 1, "1" (1), "2" (2), "" (3) 1, "" (4) 1, "5" (5), "" (6) 1, "" (7) 1, "" (8) 1, "" (9) 1, "10" (10))
    unset logscale y; set yrange [0.000630957344:158.489319]; set logscale y
    set ytics ("" (0.0007) 1, "" (0.0008) 1, "" (0.0009) 1, "0.001" (0.001), "" (0.002) 1, "" (0.003) 1, "" (0.004) 1, "" (0.005) 1, "" (0.006) 1, "" (0.007) 1, "" (0.008) 1, "" (0.009) 1, "0.01" (0.01), "" (0.02) 1, "" (0.03) 1, "" (0.04) 1, "" (0.05) 1, "" (0.06) 1, "" (0.07) 1, "" (0.08) 1, "" (0.09) 1, "0.1" (0.1), "" (0.2) 1, "" (0.3) 1, "" (0.4) 1, "" (0.5) 1, "" (0.6) 1, "" (0.7) 1, "" (0.8) 1, "" (0.9) 1, "1" (1), "" (2) 1, "" (3) 1, "" (4) 1, "" (5) 1, "" (6) 1, "" (7) 1, "" (8) 1, "" (9) 1, "10" (10), "" (20) 1, "" (30) 1, "" (40) 1, "" (50) 1, "" (60) 1, "" (70) 1, "" (80) 1, "" (90) 1, "100" (100))
    plot NaN, \
      $panel1_series1 using 1:2 with lines lc rgb colour(0) dt dash(0) lw 1.12, \
      $panel1_series2 using 1:2 with lines lc rgb colour(1) dt dash(1) lw 1.12, \
      $panel1_series3 using 1:2 with lines lc rgb colour(2) dt dash(2) lw 1.12
    unset label; unset arrow; unset object; unset colorbox
    unset multiplot
  }
  unset output
}
