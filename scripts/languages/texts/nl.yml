pronouns: hij/ze hij/zij hij/ze hem/haar zijn/haar
masculine_names: >
  Arjan Bart Bas Bram Cees Daan Dennis Dirk Erik Floris Frank Geert Gerrit Gijs Hans Henk Jaap Jasper Jeroen Joost Kees Koen Lars Luuk Maarten
  Mark Martijn Mohamed Niels Paul Peter Pieter Rob Ruben Sander Stijn Thijs Thomas Tim Willem Wim Wouter Benjamin Filip Gert Guido Ivo Jonas
  Kasper Leon Lodewijk Louis Menno Roland Victor Walter
feminine_names: >
  Anja Anneke Anouk Astrid Carla Charlotte Ellen Els Emma Esther Eva Fatima Femke Fleur Hanneke Ilse Inge Ingrid Iris Julia Karin Laura Lieke
  Linda Lisa Lotte Maaike Marijke Marloes Monique Nienke Petra Sandra Sara Saskia Sophie Tineke Yvonne Agnes Barbara Clara Elise Evelien
  Jacqueline Jessica Karen Katrien Marion Nathalie Nicole Patricia Renate Sabine Sonja Tessa
surnames: Bakker Brouwer Claes Dekker Dijkstra Hendriks Hoekstra Jacobs Janssen Kok Kuipers Maes Meijer Mulder Peeters Postma Schouten Smit Smits Verhoeven Vermeulen Visser Willems
masculine_nouns: man jongen jongeman heer meneer mijnheer vader papa opa grootvader zoon kleinzoon broer oom neef zwager echtgenoot bruidegom buurman kerel vent koning prins monnik
feminine_nouns: vrouw meisje dame mevrouw juffrouw moeder mama oma grootmoeder dochter kleindochter zus zuster tante nicht echtgenote bruid vriendin buurvrouw koningin prinses weduwe lerares zangeres actrice schrijfster studente
person_nouns: >
  arts dokter leraar docent student leerling collega baas vriend klant patiënt advocaat rechter agent chauffeur piloot schrijver zanger minister
  president directeur trainer speler onderzoeker ingenieur verkoper ober medewerker bezoeker gast getuige verdachte soldaat kind persoon mens
  mensen ouders kinderen gasten vrienden studenten buren journalist politicus kunstenaar burgemeester voorzitter manager
places: Amsterdam Antwerpen Arnhem Berlijn Breda Brugge Brussel Delft Eindhoven Gent Groningen Haarlem Leiden Londen Parijs Rotterdam Utrecht Zwolle
companies: Ahold ASML Google Heineken ING KLM KPN Microsoft Nokia Philips Rabobank Shell Siemens Unilever
