pronouns: han/hun ham/henne hans/hennes
masculine_names: >
  Anders Andreas Arne Bjørn Daniel Eirik Emil Erik Espen Fredrik Geir Gunnar Harald Henrik Håkon Jan Jens Jon Jonas Kjell Knut Kristian Lars
  Magnus Marius Martin Mohammed Morten Nils Odd Olav Ole Pål Rolf Rune Sindre Stian Svein Terje Thomas Tor Trond Øyvind
feminine_names: >
  Anita Anna Anne Astrid Berit Bente Camilla Elin Elisabeth Emma Eva Fatima Gro Hanne Hege Heidi Hilde Ida Inger Julie Karin Kristin Line Linda
  Liv Maria Marianne Marit Marte Mette Nina Nora Randi Sara Silje Siri Sofie Solveig Thea Tone Trine Turid Unni
surnames: Andersen Bakken Berg Dahl Eriksen Hagen Halvorsen Hansen Haugen Jacobsen Jensen Johansen Karlsen Larsen Lund Moen Nilsen Olsen Pedersen Solberg Strand
masculine_nouns: mann mannen gutt gutten far faren pappa bestefar bestefaren sønn sønnen bror broren onkel onkelen fetter nevø ektemann ektemannen konge kongen prins prinsen kamerat kameraten
feminine_nouns: kvinne kvinnen jente jenta jenten pike dame damen mor moren mamma bestemor bestemoren datter datteren søster søsteren tante tanten kusine kone kona hustru enke dronning dronningen prinsesse venninne venninnen
person_nouns: >
  lege legen lærer læreren student studenten elev eleven kollega kollegaen sjef sjefen nabo naboen venn vennen kunde kunden pasient pasienten
  advokat advokaten dommer dommeren sjåfør sjåføren forfatter forfatteren minister statsråden statsministeren president presidenten direktør
  direktøren trener treneren spiller spilleren forsker forskeren leder lederen ordføreren journalist journalisten politiker politikeren vitnet
  soldat barn barnet barna person personen mennesker foreldre foreldrene gjestene vennene studentene elevene naboene
places: Bergen Berlin Bodø Drammen Hamar Kristiansand København Lillehammer London Molde Oslo Paris Stavanger Stockholm Tromsø Trondheim Ålesund
companies: Aker DNB Equinor Google Hydro Microsoft Nokia Norwegian Orkla SAS Siemens Statoil Telenor Yara
