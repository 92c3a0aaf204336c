# Made by partsim. To draw it again: gnuplot stall-timeline.gp
# Command: "partsim run scenarios/gallery/stall.ini"
# Seed: 1
reset session
name = "stall-timeline"
formats = "svg"  # svg, pdf, png and tex can be added here
width = 540.0; height = 514.0; font_size = 10.0; pixels = 2.0000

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
# "Lock timeout: 0"
$panel1_series1 << END
0.1 2080
0.2 1800
0.3 2010
0.4 2000
0.5 1890
0.6 2240
0.7 1910
0.8 2000
0.9 2190
1 1990
1.1 2090
1.2 1810
1.3 2090
1.4 1920
1.5 2000
1.6 2100
1.7 2130
1.8 2060
1.9 2110
2 2040
2.1 2100
2.2 2110
2.3 1820
2.4 1940
2.5 2120
2.6 2070
2.7 2060
2.8 2060
2.9 2150
3 2020
3.1 30
3.2 0
3.3 0
3.4 0
3.5 0
3.6 0
3.7 0
3.8 0
3.9 0
4 0
4.1 0
4.2 0
4.3 0
4.4 0
4.5 0
4.6 0
4.7 0
4.8 0
4.9 0
5 0
5.1 0
5.2 0
5.3 0
5.4 0
5.5 0
5.6 0
5.7 0
5.8 0
5.9 0
6 0
6.1 55150
6.2 7010
6.3 2170
6.4 1870
6.5 2370
6.6 1980
6.7 2030
6.8 1770
6.9 2040
7 1980
7.1 2070
7.2 2040
7.3 1870
7.4 2020
7.5 1760
7.6 1870
7.7 2130
7.8 2100
7.9 1920
8 2090
8.1 1630
8.2 1870
8.3 1960
8.4 1830
8.5 1850
8.6 2080
8.7 1830
8.8 2180
8.9 1780
9 1940
9.1 2150
9.2 1980
9.3 1960
9.4 1960
9.5 2060
9.6 2180
9.7 1860
9.8 2160
9.9 2200
10 2230
END
# "Lock timeout: 500ms"
$panel1_series2 << END
0.1 2080
0.2 1800
0.3 2010
0.4 2000
0.5 1890
0.6 2240
0.7 1910
0.8 2000
0.9 2190
1 1990
1.1 2090
1.2 1810
1.3 2090
1.4 1920
1.5 2000
1.6 2100
1.7 2130
1.8 2060
1.9 2110
2 2040
2.1 2100
2.2 2110
2.3 1820
2.4 1940
2.5 2120
2.6 2070
2.7 2060
2.8 2060
2.9 2150
3 2020
3.1 30
3.2 0
3.3 0
3.4 0
3.5 0
3.6 11170
3.7 1940
3.8 1940
3.9 1780
4 2110
4.1 2010
4.2 1780
4.3 2210
4.4 1910
4.5 1820
4.6 2260
4.7 1800
4.8 2040
4.9 1830
5 1650
5.1 1950
5.2 1880
5.3 2030
5.4 2130
5.5 1970
5.6 2080
5.7 1980
5.8 1950
5.9 2020
6 2100
6.1 1590
6.2 2230
6.3 2170
6.4 1870
6.5 2370
6.6 1980
6.7 2030
6.8 1770
6.9 2040
7 1990
7.1 2060
7.2 2040
7.3 1870
7.4 2020
7.5 1760
7.6 1870
7.7 2130
7.8 2100
7.9 1920
8 2090
8.1 1630
8.2 1870
8.3 1960
8.4 1830
8.5 1850
8.6 2080
8.7 1830
8.8 2180
8.9 1770
9 1950
9.1 2150
9.2 1980
9.3 1960
9.4 1960
9.5 2060
9.6 2180
9.7 1860
9.8 2160
9.9 2200
10 2230
END
# "Lock timeout: 0"
$panel2_series1 << END
0.1 0.2619802
0.2 0.2629632
0.3 0.2641715
0.4 0.262144
0.5 0.2666906
0.6 0.2618982
0.7 0.2911846
0.8 0.256
0.9 0.2695578
1 0.290857
1.1 0.2496717
1.2 0.2629222
1.3 0.2640077
1.4 0.2829517
1.5 0.262144
1.6 0.2661035
1.7 0.2577818
1.8 0.2700902
1.9 0.2537267
2 0.2559795
2.1 0.2658304
2.2 0.2476954
2.3 0.2510643
2.4 0.3033498
2.5 0.2780365
2.6 0.2528563
2.7 0.2700902
2.8 0.2549146
2.9 0.2556928
3 0.264151
3.1 0.2186006





























6.1 2976.304
6.2 511.6631
6.3 0.2556518
6.4 0.2562662
6.5 0.2597171
6.6 0.2745139
6.7 0.2518733
6.8 0.254423
6.9 0.2518221
7 0.264233
7.1 0.2497843
7.2 0.2579661
7.3 0.2708685
7.4 0.255959
7.5 0.2523955
7.6 0.2583142
7.7 0.2698035
7.8 0.2455552
7.9 0.2665677
8 0.2781594
8.1 0.2506138
8.2 0.2501222
8.3 0.2581299
8.4 0.2502042
8.5 0.2378752
8.6 0.2599322
8.7 0.2792243
8.8 0.2736947
8.9 0.2452275
9 0.2705818
9.1 0.2556928
9.2 0.3195699
9.3 0.2704998
9.4 0.2642739
9.5 0.2476851
9.6 0.2404557
9.7 0.2623079
9.8 0.2618163
9.9 0.2490368
10 0.2598605
END
# "Lock timeout: 500ms"
$panel2_series2 << END
0.1 0.2619802
0.2 0.2629632
0.3 0.2641715
0.4 0.262144
0.5 0.2666906
0.6 0.2618982
0.7 0.2911846
0.8 0.256
0.9 0.2695578
1 0.290857
1.1 0.2496717
1.2 0.2629222
1.3 0.2640077
1.4 0.2829517
1.5 0.262144
1.6 0.2661035
1.7 0.2577818
1.8 0.2700902
1.9 0.2537267
2 0.2559795
2.1 0.2658304
2.2 0.2476954
2.3 0.2510643
2.4 0.3033498
2.5 0.2780365
2.6 0.2528563
2.7 0.2700902
2.8 0.2549146
2.9 0.2556928
3 0.264151
3.1 0.2186006




3.6 496.1149
3.7 0.2602189
3.8 0.2643149
3.9 0.2630451
4 0.2657894
4.1 0.2437052
4.2 0.2630451
4.3 0.2432819
4.4 0.2500403
4.5 0.2543206
4.6 0.2677555
4.7 0.2551808
4.8 0.2641101
4.9 0.2628403
5 0.2587648
5.1 0.254469
5.2 0.2708275
5.3 0.2579866
5.4 0.2589389
5.5 0.2519654
5.6 0.2741043
5.7 0.2509005
5.8 0.2561024
5.9 0.2743501
6 0.247767
6.1 0.2472038
6.2 0.257577
6.3 0.2556518
6.4 0.2551091
6.5 0.2552422
6.6 0.2745139
6.7 0.2559386
6.8 0.254423
6.9 0.2538701
7 0.2642125
7.1 0.2477466
7.2 0.2579661
7.3 0.2667725
7.4 0.253911
7.5 0.2523955
7.6 0.2562662
7.7 0.2657075
7.8 0.2456576
7.9 0.2665677
8 0.2781594
8.1 0.2526618
8.2 0.2480742
8.3 0.262194
8.4 0.2502042
8.5 0.2378752
8.6 0.2619802
8.7 0.2792243
8.8 0.2736947
8.9 0.248279
9 0.2746368
9.1 0.2577408
9.2 0.3236659
9.3 0.2745958
9.4 0.2642739
9.5 0.2476851
9.6 0.2394317
9.7 0.2623189
9.8 0.2659123
9.9 0.2496512
10 0.261673
END
# "Table lock"
$panel3_series1 << END
0.1 0 0 0
0.2 0 0 0
0.3 0 0 0
0.4 0 0 0
0.5 0 0 0
0.6 0 0 0
0.7 0 0 0
0.8 0 0 0
0.9 0 0 0
1 0 0 0
1.1 0 0 0
1.2 0 0 0
1.3 0 0 0
1.4 0 0 0
1.5 0 0 0
1.6 0 0 0
1.7 0 0 0
1.8 0 0 0
1.9 0 0 0
2 0 0 0
2.1 0 0 0
2.2 0 0 0
2.3 0 0 0
2.4 0 0 0
2.5 0 0 0
2.6 0 0 0
2.7 0 0 0
2.8 0 0 0
2.9 0 0 0
3 0 0 0
3.1 28.00188 0 28.00188
3.2 33 0 33
3.3 33 0 33
3.4 33 0 33
3.5 33 0 33
3.6 33 0 33
3.7 33 0 33
3.8 33 0 33
3.9 33 0 33
4 33 0 33
4.1 33 0 33
4.2 33 0 33
4.3 33 0 33
4.4 33 0 33
4.5 33 0 33
4.6 33 0 33
4.7 33 0 33
4.8 33 0 33
4.9 33 0 33
5 33 0 33
5.1 33 0 33
5.2 33 0 33
5.3 33 0 33
5.4 33 0 33
5.5 33 0 33
5.6 33 0 33
5.7 33 0 33
5.8 33 0 33
5.9 33 0 33
6 33 0 33
6.1 1.239576 0 1.239576
6.2 0 0 0
6.3 0 0 0
6.4 0 0 0
6.5 0 0 0
6.6 0 0 0
6.7 0 0 0
6.8 0 0 0
6.9 0 0 0
7 0 0 0
7.1 0 0 0
7.2 0 0 0
7.3 0 0 0
7.4 0 0 0
7.5 0 0 0
7.6 0 0 0
7.7 0 0 0
7.8 0 0 0
7.9 0 0 0
8 0 0 0
8.1 0 0 0
8.2 0 0 0
8.3 0 0 0
8.4 0 0 0
8.5 0 0 0
8.6 0 0 0
8.7 0 0 0
8.8 0 0 0
8.9 0 0 0
9 0 0 0
9.1 0 0 0
9.2 0 0 0
9.3 0 0 0
9.4 0 0 0
9.5 0 0 0
9.6 0 0 0
9.7 0 0 0
9.8 0 0 0
9.9 0 0 0
10 0 0 0
END
# "Sleep"
$panel3_series2 << END
0.1 0 0 0
0.2 0 0 0
0.3 0 0 0
0.4 0 0 0
0.5 0 0 0
0.6 0 0 0
0.7 0 0 0
0.8 0 0 0
0.9 0 0 0
1 0 0 0
1.1 0 0 0
1.2 0 0 0
1.3 0 0 0
1.4 0 0 0
1.5 0 0 0
1.6 0 0 0
1.7 0 0 0
1.8 0 0 0
1.9 0 0 0
2 0 0 0
2.1 0.9783231 0 0.9783231
2.2 1 0 1
2.3 1 0 1
2.4 1 0 1
2.5 1 0 1
2.6 1 0 1
2.7 1 0 1
2.8 1 0 1
2.9 1 0 1
3 1 0 1
3.1 1 28.00188 29.00188
3.2 1 33 34
3.3 1 33 34
3.4 1 33 34
3.5 1 33 34
3.6 1 33 34
3.7 1 33 34
3.8 1 33 34
3.9 1 33 34
4 1 33 34
4.1 1 33 34
4.2 1 33 34
4.3 1 33 34
4.4 1 33 34
4.5 1 33 34
4.6 1 33 34
4.7 1 33 34
4.8 1 33 34
4.9 1 33 34
5 1 33 34
5.1 1 33 34
5.2 1 33 34
5.3 1 33 34
5.4 1 33 34
5.5 1 33 34
5.6 1 33 34
5.7 1 33 34
5.8 1 33 34
5.9 1 33 34
6 1 33 34
6.1 0.02167694 1.239576 1.261253
6.2 0 0 0
6.3 0 0 0
6.4 0 0 0
6.5 0 0 0
6.6 0 0 0
6.7 0 0 0
6.8 0 0 0
6.9 0 0 0
7 0 0 0
7.1 0 0 0
7.2 0 0 0
7.3 0 0 0
7.4 0 0 0
7.5 0 0 0
7.6 0 0 0
7.7 0 0 0
7.8 0 0 0
7.9 0 0 0
8 0 0 0
8.1 0 0 0
8.2 0 0 0
8.3 0 0 0
8.4 0 0 0
8.5 0 0 0
8.6 0 0 0
8.7 0 0 0
8.8 0 0 0
8.9 0 0 0
9 0 0 0
9.1 0 0 0
9.2 0 0 0
9.3 0 0 0
9.4 0 0 0
9.5 0 0 0
9.6 0 0 0
9.7 0 0 0
9.8 0 0 0
9.9 0 0 0
10 0 0 0
END
# "Table lock"
$panel4_series1 << END
0.1 0 0 0
0.2 0 0 0
0.3 0 0 0
0.4 0 0 0
0.5 0 0 0
0.6 0 0 0
0.7 0 0 0
0.8 0 0 0
0.9 0 0 0
1 0 0 0
1.1 0 0 0
1.2 0 0 0
1.3 0 0 0
1.4 0 0 0
1.5 0 0 0
1.6 0 0 0
1.7 0 0 0
1.8 0 0 0
1.9 0 0 0
2 0 0 0
2.1 0 0 0
2.2 0 0 0
2.3 0 0 0
2.4 0 0 0
2.5 0 0 0
2.6 0 0 0
2.7 0 0 0
2.8 0 0 0
2.9 0 0 0
3 0 0 0
3.1 28.00188 0 28.00188
3.2 33 0 33
3.3 33 0 33
3.4 33 0 33
3.5 33 0 33
3.6 0.362703 0 0.362703
3.7 0 0 0
3.8 0 0 0
3.9 0 0 0
4 0 0 0
4.1 0 0 0
4.2 0 0 0
4.3 0 0 0
4.4 0 0 0
4.5 0 0 0
4.6 0 0 0
4.7 0 0 0
4.8 0 0 0
4.9 0 0 0
5 0 0 0
5.1 0 0 0
5.2 0 0 0
5.3 0 0 0
5.4 0 0 0
5.5 0 0 0
5.6 0 0 0
5.7 0 0 0
5.8 0 0 0
5.9 0 0 0
6 0 0 0
6.1 0 0 0
6.2 0 0 0
6.3 0 0 0
6.4 0 0 0
6.5 0 0 0
6.6 0 0 0
6.7 0 0 0
6.8 0 0 0
6.9 0 0 0
7 0 0 0
7.1 0 0 0
7.2 0 0 0
7.3 0 0 0
7.4 0 0 0
7.5 0 0 0
7.6 0 0 0
7.7 0 0 0
7.8 0 0 0
7.9 0 0 0
8 0 0 0
8.1 0 0 0
8.2 0 0 0
8.3 0 0 0
8.4 0 0 0
8.5 0 0 0
8.6 0 0 0
8.7 0 0 0
8.8 0 0 0
8.9 0 0 0
9 0 0 0
9.1 0 0 0
9.2 0 0 0
9.3 0 0 0
9.4 0 0 0
9.5 0 0 0
9.6 0 0 0
9.7 0 0 0
9.8 0 0 0
9.9 0 0 0
10 0 0 0
END
# "Sleep"
$panel4_series2 << END
0.1 0 0 0
0.2 0 0 0
0.3 0 0 0
0.4 0 0 0
0.5 0 0 0
0.6 0 0 0
0.7 0 0 0
0.8 0 0 0
0.9 0 0 0
1 0 0 0
1.1 0 0 0
1.2 0 0 0
1.3 0 0 0
1.4 0 0 0
1.5 0 0 0
1.6 0 0 0
1.7 0 0 0
1.8 0 0 0
1.9 0 0 0
2 0 0 0
2.1 0.9783231 0 0.9783231
2.2 1 0 1
2.3 1 0 1
2.4 1 0 1
2.5 1 0 1
2.6 1 0 1
2.7 1 0 1
2.8 1 0 1
2.9 1 0 1
3 1 0 1
3.1 1 28.00188 29.00188
3.2 1 33 34
3.3 1 33 34
3.4 1 33 34
3.5 1 33 34
3.6 1 0.362703 1.362703
3.7 1 0 1
3.8 1 0 1
3.9 1 0 1
4 1 0 1
4.1 1 0 1
4.2 1 0 1
4.3 1 0 1
4.4 1 0 1
4.5 1 0 1
4.6 1 0 1
4.7 1 0 1
4.8 1 0 1
4.9 1 0 1
5 1 0 1
5.1 1 0 1
5.2 1 0 1
5.3 1 0 1
5.4 1 0 1
5.5 1 0 1
5.6 1 0 1
5.7 1 0 1
5.8 1 0 1
5.9 1 0 1
6 1 0 1
6.1 0.02167694 0 0.02167694
6.2 0 0 0
6.3 0 0 0
6.4 0 0 0
6.5 0 0 0
6.6 0 0 0
6.7 0 0 0
6.8 0 0 0
6.9 0 0 0
7 0 0 0
7.1 0 0 0
7.2 0 0 0
7.3 0 0 0
7.4 0 0 0
7.5 0 0 0
7.6 0 0 0
7.7 0 0 0
7.8 0 0 0
7.9 0 0 0
8 0 0 0
8.1 0 0 0
8.2 0 0 0
8.3 0 0 0
8.4 0 0 0
8.5 0 0 0
8.6 0 0 0
8.7 0 0 0
8.8 0 0 0
8.9 0 0 0
9 0 0 0
9.1 0 0 0
9.2 0 0 0
9.3 0 0 0
9.4 0 0 0
9.5 0 0 0
9.6 0 0 0
9.7 0 0 0
9.8 0 0 0
9.9 0 0 0
10 0 0 0
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label either("Dropping a partition behind a long reader", "\134bfseries Dropping a partition behind a long reader") at screen 0.0857, 0.9783 font bold
    set label "Lock timeout: 0" at screen 0.1413, 0.9459
    set label "Lock timeout: 500ms" at screen 0.3659, 0.9459
    set label "Table lock" at screen 0.6115, 0.9459
    set label "Sleep" at screen 0.7557, 0.9459
    set label either("Reader", "\134scriptsize Reader") at screen 0.2569, 0.9154 center font small tc rgb "#333333"
    set label either("Retention", "\134scriptsize Retention") at screen 0.3470, 0.9154 center font small tc rgb "#333333"
    set label "Throughput (tps)" at screen 0.0164, 0.8119 center rotate by 90
    set label "p99 latency (ms)" at screen 0.0164, 0.6193 center rotate by 90
    set label "Lock timeout: 0" at screen 0.5318, 0.5087 center
    set label "Lock timeout: 500ms" at screen 0.5318, 0.2933 center
    set label "Time (s)" at screen 0.5318, 0.0507 center
    set label either("Throughput peaks at 55,000 tps, above the axis. Extrapolated beyond the validated range.", "\134scriptsize Throughput peaks at 55,000 tps, above the axis. Extrapolated beyond the validated range.") at screen 0.0857, 0.0195 font small tc rgb "#333333"
    set label "Waiting backends" at screen 0.0164, 0.2962 center rotate by 90
    set arrow from screen 0.0857, 0.9459 to screen 0.1339, 0.9459 nohead lc rgb colour(0) dt dash(0) lw 2.50
    set arrow from screen 0.3104, 0.9459 to screen 0.3585, 0.9459 nohead lc rgb colour(1) dt dash(1) lw 1.30
    set object rectangle from screen 0.5874, 0.9533 to screen 0.6041, 0.9385 fc rgb fill(11) fs solid 1 border lc rgb "#222222" lw 0.4
    set object rectangle from screen 0.7317, 0.9533 to screen 0.7483, 0.9385 fc rgb fill(16) fs solid 1 border lc rgb "#222222" lw 0.4
    set margins at screen 0.0857, at screen 0.9778, at screen 0.7243, at screen 0.8994
    unset logscale x; set xrange [0.1:10]
    set xtics ("" (1), "" (2), "" (3), "" (4), "" (5), "" (6), "" (7), "" (8), "" (9), "" (10))
    unset logscale y; set yrange [0:4844.4732]
    set ytics ("0" (0), "1k" (1000), "2k" (2000), "3k" (3000))
    set arrow from 2, graph 0 to 2, graph 1 nohead front dt 3 lw 0.7 lc rgb "#333333"
    set arrow from 3, graph 0 to 3, graph 1 nohead front dt 3 lw 0.7 lc rgb "#333333"
    plot NaN, \
      $panel1_series1 using 1:2 with lines lc rgb colour(0) dt dash(0) lw 2.50, \
      $panel1_series2 using 1:2 with lines lc rgb colour(1) dt dash(1) lw 1.30
    unset label; unset arrow; unset object; unset colorbox
    set margins at screen 0.0857, at screen 0.9778, at screen 0.5317, at screen 0.7068
    unset logscale x; set xrange [0.1:10]
    set xtics ("" (1), "" (2), "" (3), "" (4), "" (5), "" (6), "" (7), "" (8), "" (9), "" (10))
    unset logscale y; set yrange [0.149379295:4355.50355]; set logscale y
    set ytics ("" (0.2) 1, "" (0.3) 1, "" (0.4) 1, "" (0.5) 1, "" (0.6) 1, "" (0.7) 1, "" (0.8) 1, "" (0.9) 1, "1" (1), "" (2) 1, "" (3) 1, "" (4) 1, "" (5) 1, "" (6) 1, "" (7) 1, "" (8) 1, "" (9) 1, "10" (10), "" (20) 1, "" (30) 1, "" (40) 1, "" (50) 1, "" (60) 1, "" (70) 1, "" (80) 1, "" (90) 1, "100" (100), "" (200) 1, "" (300) 1, "" (400) 1, "" (500) 1, "" (600) 1, "" (700) 1, "" (800) 1, "" (900) 1, "1k" (1000), "" (2000) 1, "" (3000) 1, "" (4000) 1)
    set arrow from 2, graph 0 to 2, graph 1 nohead front dt 3 lw 0.7 lc rgb "#333333"
    set arrow from 3, graph 0 to 3, graph 1 nohead front dt 3 lw 0.7 lc rgb "#333333"
    plot NaN, \
      $panel2_series1 using 1:2 with lines lc rgb colour(0) dt dash(0) lw 2.50, \
      $panel2_series2 using 1:2 with lines lc rgb colour(1) dt dash(1) lw 1.30
    unset label; unset arrow; unset object; unset colorbox
    set margins at screen 0.0857, at screen 0.9778, at screen 0.3163, at screen 0.4914
    unset logscale x; set xrange [0.1:10]
    set xtics ("" (1), "" (2), "" (3), "" (4), "" (5), "" (6), "" (7), "" (8), "" (9), "" (10))
    unset logscale y; set yrange [0:35.7]
    set ytics ("0" (0), "10" (10), "20" (20), "30" (30))
    set arrow from 2, graph 0 to 2, graph 1 nohead front dt 3 lw 0.7 lc rgb "#333333"
    set arrow from 3, graph 0 to 3, graph 1 nohead front dt 3 lw 0.7 lc rgb "#333333"
    plot NaN, \
      $panel3_series1 using 1:3:4 with filledcurves fc rgb fill(11) fs solid 1 noborder, \
      $panel3_series1 using 1:4 with lines lc rgb "#333333" lw 0.3, \
      $panel3_series2 using 1:3:4 with filledcurves fc rgb fill(16) fs solid 1 noborder, \
      $panel3_series2 using 1:4 with lines lc rgb "#333333" lw 0.3
    unset label; unset arrow; unset object; unset colorbox
    set margins at screen 0.0857, at screen 0.9778, at screen 0.1010, at screen 0.2761
    unset logscale x; set xrange [0.1:10]
    set xtics ("1" (1), "2" (2), "3" (3), "4" (4), "5" (5), "6" (6), "7" (7), "8" (8), "9" (9), "10" (10))
    unset logscale y; set yrange [0:35.7]
    set ytics ("0" (0), "10" (10), "20" (20), "30" (30))
    set arrow from 2, graph 0 to 2, graph 1 nohead front dt 3 lw 0.7 lc rgb "#333333"
    set arrow from 3, graph 0 to 3, graph 1 nohead front dt 3 lw 0.7 lc rgb "#333333"
    plot NaN, \
      $panel4_series1 using 1:3:4 with filledcurves fc rgb fill(11) fs solid 1 noborder, \
      $panel4_series1 using 1:4 with lines lc rgb "#333333" lw 0.3, \
      $panel4_series2 using 1:3:4 with filledcurves fc rgb fill(16) fs solid 1 noborder, \
      $panel4_series2 using 1:4 with lines lc rgb "#333333" lw 0.3
    unset label; unset arrow; unset object; unset colorbox
    unset multiplot
  }
  unset output
}
