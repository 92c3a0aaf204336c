# Made by partsim. To draw it again: gnuplot load-latency.gp
reset session
name = "load-latency"
formats = "svg"  # svg, pdf, png and tex can be added here
width = 240.0; height = 167.0; font_size = 8.0; pixels = 4.1667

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
# "rate = 1,000"
$panel1_series1 << END
0.08548174 100
0.098304 99.99497
0.106496 99.30112
0.114688 97.26985
0.12288 92.98607
0.131072 85.49449
0.147456 60.7572
0.16384 33.78249
0.180224 15.83287
0.196608 6.636834
0.212992 2.83071
0.229376 1.649153
0.24576 0.8849113
0.262144 0.6385439
0.294912 0.4273719
0.32768 0.3067022
0.360448 0.2513952
0.393216 0.2413394
0.425984 0.2413394
0.458752 0.2363115
0.49152 0.2312836
1.179648 0.2312836
1.31072 0.2262557
1.441792 0.2262557
1.572864 0.2212278
2.359296 0.2212278
2.62144 0.2161999
2.883584 0.1910604
3.145728 0.160893
3.407872 0.1005581
3.670016 0.07541857
3.93216 0.05027905
4.194304 0.03016743
4.718592 0.001
END
# "rate = 4,000"
$panel1_series2 << END
0.09260522 100
0.106496 99.60489
0.114688 98.47831
0.12288 95.71502
0.131072 90.85362
0.147456 74.20008
0.16384 53.78296
0.180224 36.71556
0.196608 25.79867
0.212992 18.9517
0.229376 14.37663
0.24576 11.00816
0.262144 8.692499
0.294912 5.329032
0.32768 3.294697
0.360448 2.073096
0.393216 1.419158
0.425984 0.9977869
0.458752 0.7364617
0.49152 0.5901697
0.524288 0.5101467
0.589824 0.3938632
0.65536 0.3551021
0.720896 0.3350963
0.786432 0.3300949
0.851968 0.3225927
0.917504 0.3175913
0.98304 0.3175913
1.048576 0.3100892
1.179648 0.302587
1.31072 0.2975856
1.441792 0.2938345
1.572864 0.2925841
1.703936 0.288833
1.835008 0.2825812
1.96608 0.2775798
2.097152 0.271328
2.359296 0.2638258
2.62144 0.253823
2.883584 0.240069
3.145728 0.1950561
3.407872 0.1650475
3.670016 0.1175338
3.93216 0.09002588
4.194304 0.06751941
4.718592 0.03626042
5.24288 0.01375395
5.767168 0.002500719
6.291456 0.001
END
# "rate = 8,000"
$panel1_series3 << END
0.09260522 100
0.106496 99.87218
0.114688 99.47119
0.12288 98.47936
0.131072 96.60284
0.147456 89.76404
0.16384 80.54999
0.180224 71.54081
0.196608 64.05228
0.212992 57.98602
0.229376 52.70921
0.24576 47.9988
0.262144 43.77835
0.294912 36.4427
0.32768 30.27493
0.360448 25.20238
0.393216 20.95374
0.425984 17.42124
0.458752 14.58297
0.49152 12.22275
0.524288 10.28358
0.589824 7.3839
0.65536 5.448485
0.720896 4.131475
0.786432 3.16972
0.851968 2.540663
0.917504 2.091426
0.98304 1.771259
1.048576 1.523771
1.179648 1.228666
1.31072 1.005614
1.441792 0.8903286
1.572864 0.8107566
1.703936 0.7593795
1.835008 0.7217864
1.96608 0.6866996
2.097152 0.6603845
2.359296 0.6328162
2.62144 0.6058745
2.883584 0.5739205
3.145728 0.5388336
3.407872 0.5106388
3.670016 0.475552
3.93216 0.4360793
4.194304 0.407258
4.718592 0.3164081
5.24288 0.2506203
5.767168 0.1923511
6.291456 0.1416005
6.815744 0.1033809
7.340032 0.07706574
7.86432 0.05325681
8.388608 0.0407258
9.437184 0.01816997
10.48576 0.01065136
11.53434 0.003759304
12.58291 0.001253101
13.63149 0.001
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label "rate = 1,000" at screen 0.1117, 0.9528
    set label "rate = 4,000" at screen 0.4313, 0.9528
    set label "rate = 8,000" at screen 0.7510, 0.9528
    set label either("Transactions that are slower (%)", "Transactions that are slower (\134%)") at screen 0.0295, 0.5320 center rotate by 90
    set label "Latency (ms)" at screen 0.5693, 0.0489 center
    set arrow from screen 0.0100, 0.9528 to screen 0.0967, 0.9528 nohead lc rgb colour(0) dt dash(0) lw 1.12
    set arrow from screen 0.3297, 0.9528 to screen 0.4163, 0.9528 nohead lc rgb colour(1) dt dash(1) lw 1.12
    set arrow from screen 0.6493, 0.9528 to screen 0.7360, 0.9528 nohead lc rgb colour(2) dt dash(2) lw 1.12
    set margins at screen 0.1787, at screen 0.9600, at screen 0.1727, at screen 0.8913
    unset logscale x; set xrange [0.0854817391:13.631488]; set logscale x
    set xtics ("" (0.09) 1, "0.1" (0.1), "0.2" (0.2), "" (0.3) 1, "" (0.4) 1, "0.5" (0.5), "" (0.6) 1, "" (0.7) 1, "" (0.8) 1, "" (0.9) 1, "1" (1), "2" (2), "" (3) 1, "" (4) 1, "5" (5), "" (6) 1, "" (7) 1, "" (8) 1, "" (9) 1, "10" (10))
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
