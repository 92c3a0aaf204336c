# Made by partsim. To draw it again: gnuplot versions-phases.gp
reset session
name = "versions-phases"
formats = "svg"  # svg, pdf, png and tex can be added here
width = 504.0; height = 293.0; font_size = 8.0; pixels = 4.1667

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
# "client"
$panel1_series1 << END
0 10.3191 0 10.3191
1 8.287935 0 8.287935
2 6.76085 0 6.76085
3 3.860486 0 3.860486
4 1.238343 0 1.238343
5 0.3239149 0 0.3239149
6 0.03614553 0 0.03614553
7 0.008450985 0 0.008450985
END
# "protocol"
$panel1_series2 << END
0 15.61598 10.3191 25.93508
1 12.54221 8.287935 20.83014
2 10.23126 6.76085 16.99211
3 5.842108 3.860486 9.702594
4 1.873995 1.238343 3.112338
5 0.4901834 0.3239149 0.8140983
6 0.05469936 0.03614553 0.0908449
7 0.01278895 0.008450985 0.02123994
END
# "parse"
$panel1_series3 << END
0 21.90814 25.93508 47.84321
1 17.59584 20.83014 38.42599
2 14.35374 16.99211 31.34584
3 8.196071 9.702594 17.89867
4 2.629085 3.112338 5.741423
5 0.6876931 0.8140983 1.501791
6 0.0767394 0.0908449 0.1675843
7 0.01794201 0.02123994 0.03918195
END
# "plan"
$panel1_series4 << END
0 35.39623 47.84321 83.23944
1 47.85263 38.42599 86.27862
2 56.30641 31.34584 87.65225
3 71.65631 17.89867 89.55497
4 85.76378 5.741423 91.5052
5 91.14734 1.501791 92.64913
6 96.55961 0.1675843 96.7272
7 96.03475 0.03918195 96.07393
END
# "lock"
$panel1_series5 << END
0 0.5931036 83.23944 83.83254
1 0.6969845 86.27862 86.9756
2 1.648511 87.65225 89.30076
3 4.191506 89.55497 93.74648
4 5.978618 91.5052 97.48382
5 6.456867 92.64913 99.10599
6 3.037915 96.7272 99.76511
7 3.530252 96.07393 99.60419
END
# "execute"
$panel1_series6 << END
0 12.23152 83.83254 96.06406
1 9.863167 86.9756 96.83877
2 8.120083 89.30076 97.42085
3 4.778969 93.74648 98.52545
4 2.036133 97.48382 99.51995
5 0.7506068 99.10599 99.8566
6 0.1966371 99.76511 99.96175
7 0.2032263 99.60419 99.80741
END
# "commit"
$panel1_series7 << END
0 3.935811 96.06406 99.99987
1 3.161105 96.83877 99.99988
2 2.578658 97.42085 99.99951
3 1.472429 98.52545 99.99788
4 0.4723169 99.51995 99.99227
5 0.1235445 99.8566 99.98015
6 0.01378628 99.96175 99.97554
7 0.003223294 99.80741 99.81064
END
$panel1_series8 << END
0 0.0001256386 99.99987 100
1 0.0001238423 99.99988 100
2 0.0004938944 99.99951 100
3 0.002123038 99.99788 100
4 0.007730327 99.99227 100
5 0.01985441 99.98015 100
6 0.02446483 99.97554 100
7 0.1893634 99.81064 100
END
$panel1_series9 << END
0 100 0.07413907 0x000000 "0.074"
1 100 0.09184018 0x000000 "0.092"
2 100 0.1122042 0x000000 "0.11"
3 100 0.1949666 0x000000 "0.19"
4 100 0.6030989 0x000000 "0.6"
5 100 2.300028 0x000000 "2.3"
6 100 20.59559 0x000000 "21"
7 100 88.08366 0x000000 "88"
END
# "client"
$panel2_series1 << END
0 10.45404 0 10.45404
1 8.60613 0 8.60613
2 7.473483 0 7.473483
3 4.847772 0 4.847772
4 1.854525 0 1.854525
5 0.4959646 0 0.4959646
6 0.04302001 0 0.04302001
7 0.01012709 0 0.01012709
END
# "protocol"
$panel2_series2 << END
0 15.41016 10.45404 25.8642
1 12.68618 8.60613 21.29231
2 11.01656 7.473483 18.49004
3 7.146032 4.847772 11.9938
4 2.733729 1.854525 4.588255
5 0.7310945 0.4959646 1.227059
6 0.06341519 0.04302001 0.1064352
7 0.0149282 0.01012709 0.02505529
END
# "parse"
$panel2_series3 << END
0 21.81154 25.8642 47.67574
1 17.95601 21.29231 39.24832
2 15.59283 18.49004 34.08287
3 10.11449 11.9938 22.1083
4 3.86932 4.588255 8.457575
5 1.034791 1.227059 2.26185
6 0.08975786 0.1064352 0.1961931
7 0.02112937 0.02505529 0.04618467
END
# "plan"
$panel2_series4 << END
0 35.59975 47.67574 83.27549
1 46.71366 39.24832 85.96197
2 52.45059 34.08287 86.53346
3 64.89819 22.1083 87.00649
4 79.08047 8.457575 87.53804
5 86.53057 2.26185 88.79242
6 95.97311 0.1961931 96.1693
7 95.43621 0.04618467 95.4824
END
# "lock"
$panel2_series5 << END
0 0.6008598 83.27549 83.87635
1 0.723741 85.96197 86.68572
2 1.822225 86.53346 88.35568
3 5.261059 87.00649 92.26755
4 8.939151 87.53804 96.47719
5 9.872465 88.79242 98.66489
6 3.562206 96.1693 99.73151
7 4.093308 95.4824 99.5757
END
# "execute"
$panel2_series6 << END
0 12.25227 83.87635 96.12862
1 10.12721 86.68572 96.81292
2 8.876303 88.35568 97.23199
3 5.935112 92.26755 98.20266
4 2.8275 96.47719 99.30469
5 1.127137 98.66489 99.79202
6 0.2274894 99.73151 99.959
7 0.2294647 99.5757 99.80517
END
# "commit"
$panel2_series7 << END
0 3.871259 96.12862 99.99988
1 3.186954 96.81292 99.99988
2 2.767521 97.23199 99.99951
3 1.795189 98.20266 99.99785
4 0.6867531 99.30469 99.99145
5 0.1836617 99.79202 99.97569
6 0.01593083 99.959 99.97493
7 0.003750184 99.80517 99.80892
END
$panel2_series8 << END
0 0.0001249674 99.99988 100
1 0.0001230057 99.99988 100
2 0.0004913583 99.99951 100
3 0.002153297 99.99785 100
4 0.008552491 99.99145 100
5 0.02431413 99.97569 100
6 0.02507332 99.97493 100
7 0.1910802 99.80892 100
END
$panel2_series9 << END
0 100 0.07321615 0x000000 "0.073"
1 100 0.08850887 0x000000 "0.089"
2 100 0.1016821 0x000000 "0.1"
3 100 0.1556648 0x000000 "0.16"
4 100 0.403541 0x000000 "0.4"
5 100 1.502844 0x000000 "1.5"
6 100 17.30481 0x000000 "17"
7 100 73.50494 0x000000 "74"
END
# "client"
$panel3_series1 << END
0 10.50917 0 10.50917
1 8.679439 0 8.679439
2 8.664402 0 8.664402
3 8.621256 0 8.621256
4 8.482427 0 8.482427
5 8.120131 0 8.120131
6 6.79021 0 6.79021
7 5.02677 0 5.02677
END
# "protocol"
$panel3_series2 << END
0 15.33478 10.50917 25.84395
1 12.66487 8.679439 21.34431
2 12.64293 8.664402 21.30734
3 12.57998 8.621256 21.20123
4 12.3774 8.482427 20.85982
5 11.84874 8.120131 19.96887
6 9.908148 6.79021 16.69836
7 7.334968 5.02677 12.36174
END
# "parse"
$panel3_series3 << END
0 21.7802 25.84395 47.62415
1 17.9881 21.34431 39.33241
2 17.95694 21.30734 39.26427
3 17.86752 21.20123 39.06875
4 17.57979 20.85982 38.43962
5 16.82894 19.96887 36.79781
6 14.07268 16.69836 30.77104
7 10.41796 12.36174 22.7797
END
# "plan"
$panel3_series4 << END
0 35.68839 47.62415 83.31254
1 46.63395 39.33241 85.96636
2 46.69088 39.26427 85.95515
3 46.85655 39.06875 85.9253
4 47.39506 38.43962 85.83468
5 48.84748 36.79781 85.64529
6 55.25953 30.77104 86.03057
7 63.1733 22.7797 85.953
END
# "lock"
$panel3_series5 << END
0 0.5818626 83.31254 83.8944
1 0.7115991 85.96636 86.67796
2 0.7103582 85.95515 86.66551
3 0.7068208 85.9253 86.63212
4 0.6954388 85.83468 86.53012
5 0.6657356 85.64529 86.31103
6 0.556701 86.03057 86.58727
7 0.4121239 85.953 86.36512
END
# "execute"
$panel3_series6 << END
0 12.25812 83.8944 96.15252
1 10.14442 86.67796 96.82238
2 10.16201 86.66551 96.82751
3 10.20949 86.63212 96.84162
4 10.35492 86.53012 96.88504
5 10.68033 86.31103 96.99136
6 10.78937 86.58727 97.37663
7 11.46109 86.36512 97.82621
END
# "commit"
$panel3_series7 << END
0 3.847351 96.15252 99.99987
1 3.177497 96.82238 99.99988
2 3.171993 96.82751 99.9995
3 3.156197 96.84162 99.99781
4 3.105372 96.88504 99.99041
5 2.972738 96.99136 99.9641
6 2.485861 97.37663 99.86249
7 1.840274 97.82621 99.66648
END
$panel3_series8 << END
0 0.0001256264 99.99987 100
1 0.0001240535 99.99988 100
2 0.0004953544 99.9995 100
3 0.002187189 99.99781 100
4 0.009589968 99.99041 100
5 0.03590133 99.9641 100
6 0.1375053 99.86249 100
7 0.3335161 99.66648 100
END
$panel3_series9 << END
0 100 0.07284262 0x000000 "0.073"
1 100 0.0877782 0x000000 "0.088"
2 100 0.08792704 0x000000 "0.088"
3 100 0.08835708 0x000000 "0.088"
4 100 0.08977268 0x000000 "0.09"
5 100 0.09371449 0x000000 "0.094"
6 100 0.111726 0x000000 "0.11"
7 100 0.1501812 0x000000 "0.15"
END
# "client"
$panel4_series1 << END
0 10.29749 0 10.29749
1 8.462663 0 8.462663
2 8.449104 0 8.449104
3 8.410986 0 8.410986
4 8.290127 0 8.290127
5 7.985959 0 7.985959
6 6.817991 0 6.817991
7 5.323646 0 5.323646
END
# "protocol"
$panel4_series2 << END
0 15.66407 10.29749 25.96157
1 12.87301 8.462663 21.33567
2 12.85238 8.449104 21.30149
3 12.7944 8.410986 21.20539
4 12.61056 8.290127 20.90068
5 12.14787 7.985959 20.13383
6 10.37121 6.817991 17.1892
7 8.098083 5.323646 13.42173
END
# "parse"
$panel4_series3 << END
0 21.93775 25.96157 47.89931
1 18.02883 21.33567 39.3645
2 17.99994 21.30149 39.30143
3 17.91873 21.20539 39.12412
4 17.66126 20.90068 38.56194
5 17.01326 20.13383 37.14709
6 14.52502 17.1892 31.71423
7 11.34148 13.42173 24.76321
END
# "plan"
$panel4_series4 << END
0 35.35217 47.89931 83.25149
1 46.4007 39.3645 85.7652
2 46.45212 39.30143 85.75355
3 46.59708 39.12412 85.7212
4 47.05742 38.56194 85.61936
5 48.23444 37.14709 85.38152
6 53.89018 31.71423 85.60441
7 60.15799 24.76321 84.9212
END
# "lock"
$panel4_series5 << END
0 0.570143 83.25149 83.82163
1 0.9190992 85.7652 86.6843
2 0.917616 85.75355 86.67117
3 0.9134761 85.7212 86.63468
4 0.9003503 85.61936 86.51971
5 0.867316 85.38152 86.24884
6 0.7404688 85.60441 86.34487
7 0.5781752 84.9212 85.49938
END
# "execute"
$panel4_series6 << END
0 12.22788 83.82163 96.04951
1 10.06911 86.6843 96.75341
2 10.08726 86.67117 96.75843
3 10.13745 86.63468 96.77213
4 10.29459 86.51971 96.81431
5 10.67188 86.24884 96.92072
6 10.97696 86.34487 97.32183
7 12.24998 85.49938 97.74936
END
# "commit"
$panel4_series7 << END
0 3.950429 96.04951 99.99994
1 3.246532 96.75341 99.99994
2 3.24133 96.75843 99.99976
3 3.226707 96.77213 99.99884
4 3.180342 96.81431 99.99465
5 3.063654 96.92072 99.98438
6 2.615586 97.32183 99.93742
7 2.042311 97.74936 99.79167
END
$panel4_series8 << END
0 6.085034e-05 99.99994 100
1 6.000946e-05 99.99994 100
2 0.0002396532 99.99976 100
3 0.001163039 99.99884 100
4 0.005350861 99.99465 100
5 0.01562357 99.98438 100
6 0.06257909 99.93742 100
7 0.2083335 99.79167 100
END
$panel4_series9 << END
0 100 0.07429039 0x000000 "0.074"
1 100 0.08997757 0x000000 "0.09"
2 100 0.09011873 0x000000 "0.09"
3 100 0.09051808 0x000000 "0.091"
4 100 0.0918165 0x000000 "0.092"
5 100 0.09525812 0x000000 "0.095"
6 100 0.1112791 0x000000 "0.11"
7 100 0.1419376 0x000000 "0.14"
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label "client" at screen 0.0965, 0.9731
    set label "protocol" at screen 0.1816, 0.9731
    set label "parse" at screen 0.2863, 0.9731
    set label "plan" at screen 0.3702, 0.9731
    set label "lock" at screen 0.4441, 0.9731
    set label "execute" at screen 0.5181, 0.9731
    set label "commit" at screen 0.6216, 0.9731
    set label "PostgreSQL 10" at screen 0.2940, 0.9302 center
    set label "PostgreSQL 11" at screen 0.7604, 0.9302 center
    set label either("Share of latency (%)", "Share of latency (\134%)") at screen 0.0140, 0.7423 center rotate by 90
    set label "PostgreSQL 12" at screen 0.2940, 0.4942 center
    set label "PostgreSQL 18" at screen 0.7604, 0.4942 center
    set label either("Share of latency (%)", "Share of latency (\134%)") at screen 0.0140, 0.3062 center rotate by 90
    set label "Partitions" at screen 0.5272, 0.0718 center
    set label either("Above each bar: the mean latency in ms.", "\134scriptsize Above each bar: the mean latency in ms.") at screen 0.0735, 0.0280 font small tc rgb "#555555"
    set object rectangle from screen 0.0735, 0.9836 to screen 0.0894, 0.9626 fc rgb fill(1) fs solid 1 border lc rgb "#222222" lw 0.4
    set object rectangle from screen 0.1586, 0.9836 to screen 0.1744, 0.9626 fc rgb fill(2) fs solid 1 border lc rgb "#222222" lw 0.4
    set object rectangle from screen 0.2633, 0.9836 to screen 0.2792, 0.9626 fc rgb fill(4) fs solid 1 border lc rgb "#222222" lw 0.4
    set object rectangle from screen 0.3471, 0.9836 to screen 0.3630, 0.9626 fc rgb fill(5) fs solid 1 border lc rgb "#222222" lw 0.4
    set object rectangle from screen 0.4211, 0.9836 to screen 0.4370, 0.9626 fc rgb fill(6) fs solid 1 border lc rgb "#222222" lw 0.4
    set object rectangle from screen 0.4951, 0.9836 to screen 0.5110, 0.9626 fc rgb fill(7) fs solid 1 border lc rgb "#222222" lw 0.4
    set object rectangle from screen 0.5986, 0.9836 to screen 0.6144, 0.9626 fc rgb fill(9) fs solid 1 border lc rgb "#222222" lw 0.4
    set margins at screen 0.0735, at screen 0.5145, at screen 0.5784, at screen 0.9061
    unset logscale x; set xrange [-0.5:7.5]
    set xtics ("plain" (0), "1" (1), "4" (2), "16" (3), "64" (4), "256" (5), "1,024" (6), "4,096" (7))
    unset logscale y; set yrange [0:109.2]
    set ytics ("0" (0), "50" (50), "100" (100))
    plot NaN, \
      $panel1_series1 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(1) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series2 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(2) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series3 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(4) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series4 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(5) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series5 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(6) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series6 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(7) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series7 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(9) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series8 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(0) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel1_series9 using 1:2:(strcol(5)):4 with labels font "Helvetica,6.8" offset 0, 0.55 tc rgb variable
    unset label; unset arrow; unset object; unset colorbox
    set margins at screen 0.5399, at screen 0.9810, at screen 0.5784, at screen 0.9061
    unset logscale x; set xrange [-0.5:7.5]
    set xtics ("plain" (0), "1" (1), "4" (2), "16" (3), "64" (4), "256" (5), "1,024" (6), "4,096" (7))
    unset logscale y; set yrange [0:109.2]
    set ytics ("" (0), "" (50), "" (100))
    plot NaN, \
      $panel2_series1 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(1) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series2 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(2) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series3 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(4) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series4 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(5) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series5 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(6) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series6 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(7) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series7 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(9) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series8 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(0) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel2_series9 using 1:2:(strcol(5)):4 with labels font "Helvetica,6.8" offset 0, 0.55 tc rgb variable
    set margins at screen 0.0735, at screen 0.5145, at screen 0.1424, at screen 0.4700
    unset logscale x; set xrange [-0.5:7.5]
    set xtics ("plain" (0), "1" (1), "4" (2), "16" (3), "64" (4), "256" (5), "1,024" (6), "4,096" (7))
    unset logscale y; set yrange [0:109.2]
    set ytics ("0" (0), "50" (50), "100" (100))
    plot NaN, \
      $panel3_series1 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(1) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series2 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(2) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series3 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(4) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series4 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(5) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series5 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(6) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series6 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(7) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series7 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(9) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series8 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(0) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel3_series9 using 1:2:(strcol(5)):4 with labels font "Helvetica,6.8" offset 0, 0.55 tc rgb variable
    set margins at screen 0.5399, at screen 0.9810, at screen 0.1424, at screen 0.4700
    unset logscale x; set xrange [-0.5:7.5]
    set xtics ("plain" (0), "1" (1), "4" (2), "16" (3), "64" (4), "256" (5), "1,024" (6), "4,096" (7))
    unset logscale y; set yrange [0:109.2]
    set ytics ("" (0), "" (50), "" (100))
    plot NaN, \
      $panel4_series1 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(1) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series2 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(2) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series3 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(4) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series4 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(5) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series5 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(6) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series6 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(7) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series7 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(9) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series8 using 1:2:($1-0.36):($1+0.36):3:4 with boxxyerror fc rgb fill(0) fs solid 1 border lc rgb "#333333" lw 0.4, \
      $panel4_series9 using 1:2:(strcol(5)):4 with labels font "Helvetica,6.8" offset 0, 0.55 tc rgb variable
    unset multiplot
  }
  unset output
}
