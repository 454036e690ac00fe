pronouns: er/sie ihn/sie ihm/ihr sein/ihr seine/ihre seinen/ihren seinem/ihrem seiner/ihrer seines/ihres
masculine_names: >
  Alexander Andreas Ben Bernd Christian Daniel David Dieter Elias Emil Felix Florian Frank Georg Günter Hans Heinz Helmut Jakob Jan Jens
  Jonas Jörg Jürgen Karl Klaus Leon Lukas Manfred Markus Martin Matthias Max Mehmet Michael Moritz Niklas Oliver Paul Philipp Ralf Robert
  Sebastian Simon Stefan Sven Tim Tobias Ulrich Uwe Werner Wolfgang
feminine_names: >
  Andrea Angelika Anja Anke Barbara Birgit Brigitte Carina Charlotte Christina Claudia Clara Daniela Elena Elke Emma Eva Franziska Gabriele
  Greta Hannah Heike Helga Ingrid Jana Johanna Julia Karin Katharina Katrin Laura Lea Lena Lisa Marie Martina Melanie Mia Monika Nadine
  Nicole Nina Petra Renate Sabine Sandra Sarah Silke Sophie Stefanie Susanne Ursula
surnames: Bauer Becker Braun Fischer Hartmann Hoffmann Keller Klein Koch Krause Krüger Lehmann Meier Neumann Richter Schmidt Schneider Schröder Schulz Schwarz Wagner Weber Yilmaz Zimmermann
masculine_nouns: Mann Junge Vater Papa Opa Großvater Sohn Enkel Bruder Onkel Neffe Cousin Schwager Ehemann Bräutigam Herr König Prinz Mönch Kerl Knabe Gatte
feminine_nouns: Frau Mädchen Mutter Mama Oma Großmutter Tochter Enkelin Schwester Tante Nichte Ehefrau Braut Dame Königin Freundin Nachbarin Lehrerin Ärztin Kollegin Chefin Studentin Schülerin Autorin Sängerin Ministerin Kundin Anwältin Sprecherin Patientin
person_nouns: >
  Arzt Lehrer Student Schüler Kollege Chef Nachbar Freund Kunde Patient Anwalt Richter Polizist Fahrer Pilot Autor Sänger Minister Präsident
  Direktor Trainer Spieler Forscher Ingenieur Verkäufer Kellner Mitarbeiter Besucher Gast Zeuge Täter Soldat Diener Kind Person Mensch Leute
  Eltern Kinder Gäste Kollegen Freunde Studenten Bürger Journalist Politiker Künstler
places: Berlin Bern Bremen Dresden Essen Frankfurt Graz Hamburg Hannover Kiel Köln Leipzig Mainz München Paris Rom Stuttgart Wien Zürich
companies: Adidas Airbus Bayer BMW Bosch Daimler Google Lufthansa Microsoft Nokia SAP Siemens Sony Volkswagen
