# Made by partsim. To draw it again: gnuplot versions-phases.gp
reset session
name = "versions-phases"
formats = "svg"  # svg, pdf, png and tex can be added here
width = 504.0; height = 293.0; font_size = 8.0; pixels = 4.1667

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
# "client"
$panel1_series1 << END
0 9.881927 0 9.881927
1 7.995356 0 7.995356
2 6.54684 0 6.54684
3 3.771735 0 3.771735
4 1.21083 0 1.21083
5 0.3166085 0 0.3166085
6 0.03564713 0 0.03564713
7 0.008405143 0 0.008405143
END
# "protocol"
$panel1_series2 << END
0 17.54739 9.881927 27.42932
1 14.1974 7.995356 22.19275
2 11.62526 6.54684 18.1721
3 6.69749 3.771735 10.46922
4 2.150078 1.21083 3.360909
5 0.5622036 0.3166085 0.8788121
6 0.06329881 0.03564713 0.09894594
7 0.01492506 0.008405143 0.0233302
END
# "parse"
$panel1_series3 << END
0 21.44373 27.42932 48.87305
1 17.34988 22.19275 39.54263
2 14.20661 18.1721 32.37871
3 8.184644 10.46922 18.65387
4 2.627495 3.360909 5.988404
5 0.6870388 0.8788121 1.565851
6 0.07735408 0.09894594 0.1763
7 0.01823911 0.0233302 0.04156932
END
# "plan"
$panel1_series4 << END
0 33.71159 48.87305 82.58464
1 46.0968 39.54263 85.63943
2 54.63666 32.37871 87.01537
3 70.43263 18.65387 89.0865
4 85.43595 5.988404 91.42435
5 91.11335 1.565851 92.6792
6 96.52672 0.1763 96.70302
7 95.93005 0.04156932 95.97162
END
# "lock"
$panel1_series5 << END
0 0.6193377 82.58464 83.20398
1 0.7340359 85.63943 86.37347
2 1.745568 87.01537 88.76094
3 4.266997 89.0865 93.3535
4 5.935887 91.42435 97.36024
5 6.375374 92.6792 99.05458
6 3.043165 96.70302 99.74619
7 3.516566 95.97162 99.48819
END
# "execute"
$panel1_series6 << END
0 13.02562 83.20398 96.22959
1 10.57591 86.37347 96.94938
2 8.740725 88.76094 97.50166
3 5.205356 93.3535 98.55885
4 2.170116 97.36024 99.53035
5 0.8043983 99.05458 99.85897
6 0.2078517 99.74619 99.95404
7 0.2026045 99.48819 99.69079
END
# "commit"
$panel1_series7 << END
0 3.770284 96.22959 99.99988
1 3.050494 96.94938 99.99988
2 2.497837 97.50166 99.9995
3 1.439042 98.55885 99.9979
4 0.4619721 99.53035 99.99233
5 0.1207967 99.85897 99.97977
6 0.01360057 99.95404 99.96764
7 0.003206842 99.69079 99.694
END
$panel1_series8 << END
0 0.0001243806 99.99988 100
1 0.0001240384 99.99988 100
2 0.0004991263 99.9995 100
3 0.002103892 99.9979 100
4 0.007673378 99.99233 100
5 0.02022877 99.97977 100
6 0.03235818 99.96764 100
7 0.3060002 99.694 100
END
$panel1_series9 << END
0 100 0.07664315 0x000000 "0.077"
1 100 0.0942819 0x000000 "0.094"
2 100 0.1147226 0x000000 "0.11"
3 100 0.1976751 0x000000 "0.2"
4 100 0.6110556 0x000000 "0.61"
5 100 2.331248 0x000000 "2.3"
6 100 20.68971 0x000000 "21"
7 100 87.7415 0x000000 "88"
END
# "client"
$panel2_series1 << END
0 9.997228 0 9.997228
1 8.28534 0 8.28534
2 7.20854 0 7.20854
3 4.706849 0 4.706849
4 1.8105 0 1.8105
5 0.4842452 0 0.4842452
6 0.0425152 0 0.0425152
7 0.01007844 0 0.01007844
END
# "protocol"
$panel2_series2 << END
0 17.40328 9.997228 27.4005
1 14.4232 8.28534 22.70854
2 12.5487 7.20854 19.75724
3 8.19373 4.706849 12.90058
4 3.151737 1.8105 4.962238
5 0.842979 0.4842452 1.327224
6 0.07401089 0.0425152 0.1165261
7 0.01754465 0.01007844 0.0276231
END
# "parse"
$panel2_series3 << END
0 21.34443 27.4005 48.74493
1 17.68949 22.70854 40.39803
2 15.39048 19.75724 35.14772
3 10.04928 12.90058 22.94986
4 3.865481 4.962238 8.827718
5 1.03388 1.327224 2.361104
6 0.09077142 0.1165261 0.2072975
7 0.02151782 0.0276231 0.04914092
END
# "plan"
$panel2_series4 << END
0 33.86459 48.74493 82.60952
1 44.90962 40.39803 85.30764
2 50.71999 35.14772 85.86771
3 63.5425 22.94986 86.49236
4 78.57929 8.827718 87.40701
5 86.48915 2.361104 88.85026
6 95.93375 0.2072975 96.14105
7 95.30068 0.04914092 95.34982
END
# "lock"
$panel2_series5 << END
0 0.626564 82.60952 83.23608
1 0.7606563 85.30764 86.0683
2 1.921949 85.86771 87.78966
3 5.322605 86.49236 91.81497
4 8.861684 87.40701 96.26869
5 9.735014 88.85026 98.58527
6 3.56953 96.14105 99.71058
7 4.105271 95.34982 99.4551
END
# "execute"
$panel2_series6 << END
0 13.05321 83.23608 96.28929
1 10.85638 86.0683 96.92468
2 9.534317 87.78966 97.32397
3 6.435913 91.81497 98.25088
4 3.050489 96.26869 99.31918
5 1.210272 98.58527 99.79554
6 0.2407467 99.71058 99.95133
7 0.2314944 99.4551 99.68659
END
# "commit"
$panel2_series7 << END
0 3.710586 96.28929 99.99987
1 3.075199 96.92468 99.99987
2 2.675532 97.32397 99.99951
3 1.747001 98.25088 99.99788
4 0.671988 99.31918 99.99117
5 0.1797332 99.79554 99.97528
6 0.01578 99.95133 99.96711
7 0.003740729 99.68659 99.69033
END
$panel2_series8 << END
0 0.0001258318 99.99987 100
1 0.0001256158 99.99987 100
2 0.0004932073 99.99951 100
3 0.002120599 99.99788 100
4 0.008829104 99.99117 100
5 0.02472275 99.97528 100
6 0.03289443 99.96711 100
7 0.3096697 99.69033 100
END
$panel2_series9 << END
0 100 0.07578228 0x000000 "0.076"
1 100 0.09103475 0x000000 "0.091"
2 100 0.1043642 0x000000 "0.1"
3 100 0.1587975 0x000000 "0.16"
4 100 0.4094903 0x000000 "0.41"
5 100 1.524908 0x000000 "1.5"
6 100 17.3479 0x000000 "17"
7 100 73.17362 0x000000 "73"
END
# "client"
$panel3_series1 << END
0 10.053 0 10.053
1 8.365486 0 8.365486
2 8.350031 0 8.350031
3 8.305842 0 8.305842
4 8.164435 0 8.164435
5 7.801041 0 7.801041
6 6.520245 0 6.520245
7 4.860953 0 4.860953
END
# "protocol"
$panel3_series2 << END
0 17.34251 10.053 27.39551
1 14.43136 8.365486 22.79685
2 14.4047 8.350031 22.75473
3 14.32847 8.305842 22.63431
4 14.08452 8.164435 22.24896
5 13.45763 7.801041 21.25867
6 11.24812 6.520245 17.76837
7 8.385664 4.860953 13.24662
END
# "parse"
$panel3_series3 << END
0 21.30535 27.39551 48.70086
1 17.729 22.79685 40.52584
2 17.69624 22.75473 40.45097
3 17.60259 22.63431 40.2369
4 17.30291 22.24896 39.55187
5 16.53276 21.25867 37.79144
6 13.81837 17.76837 31.58674
7 10.30183 13.24662 23.54844
END
# "plan"
$panel3_series4 << END
0 33.94476 48.70086 82.64562
1 44.76983 40.52584 85.29567
2 44.83373 40.45097 85.2847
3 45.01876 40.2369 85.25566
4 45.61633 39.55187 85.1682
5 47.1979 37.79144 84.98933
6 53.83793 31.58674 85.42467
7 61.94276 23.54844 85.49121
END
# "lock"
$panel3_series5 << END
0 0.6095581 82.64562 83.25518
1 0.7509536 85.29567 86.04662
2 0.7495585 85.2847 86.03426
3 0.7455917 85.25566 86.00125
4 0.732898 85.1682 85.90109
5 0.7002772 84.98933 85.68961
6 0.5853038 85.42467 86.00998
7 0.4363539 85.49121 85.92756
END
# "execute"
$panel3_series6 << END
0 13.06033 83.25518 96.31551
1 10.88735 86.04662 96.93397
2 10.90501 86.03426 96.93927
3 10.95252 86.00125 96.95377
4 11.0971 85.90109 96.99819
5 11.41337 85.68961 97.10298
6 11.45423 86.00998 97.4642
7 11.92301 85.92756 97.85057
END
# "commit"
$panel3_series7 << END
0 3.684367 96.31551 99.99988
1 3.065902 96.93397 99.99988
2 3.060238 96.93927 99.9995
3 3.044043 96.95377 99.99781
4 2.992218 96.99819 99.99041
5 2.859036 97.10298 99.96202
6 2.389632 97.4642 99.85383
7 1.781511 97.85057 99.63208
END
$panel3_series8 << END
0 0.0001241906 99.99988 100
1 0.0001240125 99.99988 100
2 0.0004951336 99.9995 100
3 0.002185528 99.99781 100
4 0.009591659 99.99041 100
5 0.03798051 99.96202 100
6 0.1461664 99.85383 100
7 0.3679191 99.63208 100
END
$panel3_series9 << END
0 100 0.07536166 0x000000 "0.075"
1 100 0.09017402 0x000000 "0.09"
2 100 0.09033722 0x000000 "0.09"
3 100 0.09080725 0x000000 "0.091"
4 100 0.0923533 0x000000 "0.092"
5 100 0.09658317 0x000000 "0.097"
6 100 0.1151804 0x000000 "0.12"
7 100 0.1538149 0x000000 "0.15"
END
# "client"
$panel4_series1 << END
0 9.862533 0 9.862533
1 8.163936 0 8.163936
2 8.149917 0 8.149917
3 8.11059 0 8.11059
4 7.986464 0 7.986464
5 7.678335 0 7.678335
6 6.550019 0 6.550019
7 5.148869 0 5.148869
END
# "protocol"
$panel4_series2 << END
0 17.5867 9.862533 27.44923
1 14.55779 8.163936 22.72173
2 14.53279 8.149917 22.68271
3 14.46267 8.11059 22.57326
4 14.24133 7.986464 22.22779
5 13.69188 7.678335 21.37021
6 11.67988 6.550019 18.2299
7 9.181377 5.148869 14.33025
END
# "parse"
$panel4_series3 << END
0 21.47553 27.44923 48.92476
1 17.77686 22.72173 40.49858
2 17.74633 22.68271 40.42904
3 17.6607 22.57326 40.23396
4 17.39041 22.22779 39.6182
5 16.71947 21.37021 38.08968
6 14.26258 18.2299 32.49248
7 11.21159 14.33025 25.54184
END
# "plan"
$panel4_series4 << END
0 33.67526 48.92476 82.60002
1 44.60359 40.49858 85.10217
2 44.66168 40.42904 85.09072
3 44.82505 40.23396 85.05901
4 45.34141 39.6182 84.95961
5 46.6399 38.08968 84.72958
6 52.51013 32.49248 85.0026
7 58.93194 25.54184 84.47377
END
# "lock"
$panel4_series5 << END
0 0.598009 82.60002 83.19803
1 0.9707062 85.10217 86.07288
2 0.9690291 85.09072 86.05975
3 0.9643532 85.05901 86.02336
4 0.9495944 84.95961 85.90921
5 0.9129578 84.72958 85.64254
6 0.7788005 85.0026 85.7814
7 0.612203 84.47377 85.08597
END
# "execute"
$panel4_series6 << END
0 13.01711 83.19803 96.21514
1 10.7941 86.07288 96.86698
2 10.81243 86.05975 96.87219
3 10.86301 86.02336 96.88637
4 11.02058 85.90921 96.92979
5 11.39285 85.64254 97.03539
6 11.64217 85.7814 97.42357
7 12.73583 85.08597 97.82181
END
# "commit"
$panel4_series7 << END
0 3.784804 96.21514 99.99994
1 3.132957 96.86698 99.99994
2 3.127578 96.87219 99.99976
3 3.112486 96.88637 99.99885
4 3.064851 96.92979 99.99464
5 2.946605 97.03539 99.98199
6 2.513608 97.42357 99.93718
7 1.975908 97.82181 99.79772
END
$panel4_series8 << END
0 5.935083e-05 99.99994 100
1 5.917811e-05 99.99994 100
2 0.000236306 99.99976 100
3 0.001146433 99.99885 100
4 0.005361037 99.99464 100
5 0.0180088 99.98199 100
6 0.06282187 99.93718 100
7 0.2022838 99.79772 100
END
$panel4_series9 << END
0 100 0.07678995 0x000000 "0.077"
1 100 0.09235876 0x000000 "0.092"
2 100 0.09251417 0x000000 "0.093"
3 100 0.09295302 0x000000 "0.093"
4 100 0.09438472 0x000000 "0.094"
5 100 0.09812266 0x000000 "0.098"
6 100 0.1146663 0x000000 "0.11"
7 100 0.1452764 0x000000 "0.15"
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label "client" at screen 0.0941, 0.9731
    set label "protocol" at screen 0.1749, 0.9731
    set label "parse" at screen 0.2738, 0.9731
    set label "plan" at screen 0.3538, 0.9731
    set label "lock" at screen 0.4248, 0.9731
    set label "execute" at screen 0.4957, 0.9731
    set label "commit" at screen 0.5938, 0.9731
    set label "PostgreSQL 10" at screen 0.2922, 0.9302 center
    set label "PostgreSQL 11" at screen 0.7598, 0.9302 center
    set label either("Share of latency (%)", "Share of latency (\134%)") at screen 0.0140, 0.7423 center rotate by 90
    set label "PostgreSQL 12" at screen 0.2922, 0.4942 center
    set label "PostgreSQL 18" at screen 0.7598, 0.4942 center
    set label either("Share of latency (%)", "Share of latency (\134%)") at screen 0.0140, 0.3062 center rotate by 90
    set label "Partitions" at screen 0.5260, 0.0718 center
    set label either("Above each bar: the mean latency in ms.", "\134scriptsize Above each bar: the mean latency in ms.") at screen 0.0711, 0.0280 font small tc rgb "#555555"
    set object rectangle from screen 0.0711, 0.9836 to screen 0.0870, 0.9626 fc rgb fill(0) fs solid 1 border lc rgb "#222222" lw 0.4
    set object rectangle from screen 0.1519, 0.9836 to screen 0.1678, 0.9626 fc rgb fill(1) fs solid 1 border lc rgb "#222222" lw 0.4
    set object rectangle from screen 0.2508, 0.9836 to screen 0.2667, 0.9626 fc rgb fill(2) fs solid 1 border lc rgb "#222222" lw 0.4
    set object rectangle from screen 0.3308, 0.9836 to screen 0.3467, 0.9626 fc rgb fill(3) fs solid 1 border lc rgb "#222222" lw 0.4
    set object rectangle from screen 0.4017, 0.9836 to screen 0.4176, 0.9626 fc rgb fill(4) fs solid 1 border lc rgb "#222222" lw 0.4
    set object rectangle from screen 0.4727, 0.9836 to screen 0.4886, 0.9626 fc rgb fill(5) fs solid 1 border lc rgb "#222222" lw 0.4
    set object rectangle from screen 0.5708, 0.9836 to screen 0.5867, 0.9626 fc rgb fill(6) fs solid 1 border lc rgb "#222222" lw 0.4
    set margins at screen 0.0711, at screen 0.5133, at screen 0.5784, at screen 0.9061
    unset logscale x; set xrange [-0.5:7.5]
    set xtics ("plain" (0), "1" (1), "4" (2), "16" (3), "64" (4), "256" (5), "1,024" (6), "4,096" (7))
    unset logscale y; set yrange [0:109.2]
    set ytics ("0" (0), "50" (50), "100" (100))
    plot NaN, \
      $panel1_series1 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(0) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series2 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(1) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series3 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(2) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series4 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(3) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series5 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(4) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series6 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(5) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series7 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(6) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series8 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(7) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series9 using 1:2:(strcol(5)):4 with labels font small offset 0, 0.5 tc rgb variable
    unset label; unset arrow; unset object; unset colorbox
    set margins at screen 0.5387, at screen 0.9810, at screen 0.5784, at screen 0.9061
    unset logscale x; set xrange [-0.5:7.5]
    set xtics ("plain" (0), "1" (1), "4" (2), "16" (3), "64" (4), "256" (5), "1,024" (6), "4,096" (7))
    unset logscale y; set yrange [0:109.2]
    set ytics ("" (0), "" (50), "" (100))
    plot NaN, \
      $panel2_series1 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(0) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series2 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(1) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series3 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(2) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series4 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(3) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series5 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(4) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series6 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(5) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series7 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(6) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series8 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(7) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series9 using 1:2:(strcol(5)):4 with labels font small offset 0, 0.5 tc rgb variable
    set margins at screen 0.0711, at screen 0.5133, at screen 0.1424, at screen 0.4700
    unset logscale x; set xrange [-0.5:7.5]
    set xtics ("plain" (0), "1" (1), "4" (2), "16" (3), "64" (4), "256" (5), "1,024" (6), "4,096" (7))
    unset logscale y; set yrange [0:109.2]
    set ytics ("0" (0), "50" (50), "100" (100))
    plot NaN, \
      $panel3_series1 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(0) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series2 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(1) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series3 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(2) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series4 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(3) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series5 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(4) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series6 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(5) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series7 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(6) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series8 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(7) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series9 using 1:2:(strcol(5)):4 with labels font small offset 0, 0.5 tc rgb variable
    set margins at screen 0.5387, at screen 0.9810, at screen 0.1424, at screen 0.4700
    unset logscale x; set xrange [-0.5:7.5]
    set xtics ("plain" (0), "1" (1), "4" (2), "16" (3), "64" (4), "256" (5), "1,024" (6), "4,096" (7))
    unset logscale y; set yrange [0:109.2]
    set ytics ("" (0), "" (50), "" (100))
    plot NaN, \
      $panel4_series1 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(0) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series2 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(1) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series3 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(2) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series4 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(3) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series5 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(4) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series6 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(5) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series7 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(6) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series8 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(7) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series9 using 1:2:(strcol(5)):4 with labels font small offset 0, 0.5 tc rgb variable
    unset multiplot
  }
  unset output
}
